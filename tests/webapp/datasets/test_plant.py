import json

import pytest

from detectors.flows.planted_options import PlantingOptions
from detectors.flows.synthetic import write_capture
from webapp.datasets.models import Dataset


@pytest.fixture
def office(imported, tmp_path):
    write_capture(tmp_path / "office.csv", flows=3000)
    return imported((tmp_path / "office.csv").read_bytes(), name="Office")


def test_planting_makes_a_marked_dataset_and_freezes_its_parent(office, api, pages, run_jobs):
    options = {"topology": "star", "window_seconds": 86400}
    created = api.post(f"/api/v1/datasets/{office.pk}/plant/", options).json()
    run_jobs()
    planted = api.get(f"/api/v1/datasets/{created['id']}/").json()
    assert (planted["name"], planted["state"], planted["parent"]) == (
        "Office (star botnet)",
        "ready",
        office.pk,
    )
    assert planted["classes"].keys() == {"Benign", "Planted botnet"}
    assert "partly synthetic" in pages.get(f"/datasets/{planted['id']}/").text

    assert api.post(f"/api/v1/datasets/{planted['id']}/roles/", {}).status_code == 400
    assert api.delete(f"/api/v1/datasets/{office.pk}/").status_code == 400


def test_the_page_checks_options_as_the_api_does(imported, pages):
    address = f"/datasets/{imported().pk}/plant/"
    defaults = PlantingOptions().model_dump()
    assert list(pages.post(address, defaults | {"host_share": 2}).context["form"].errors) == ["host_share"]
    pages.post(address, defaults | {"peers": 3})
    assert Dataset.objects.first().planting == defaults | {"peers": 3}


def test_a_dataset_without_times_is_refused_at_once(imported, api):
    response = api.post(f"/api/v1/datasets/{imported(roles=json.dumps({'time': ''})).pk}/plant/", {})
    assert "addresses and times" in response.json()["detail"]
