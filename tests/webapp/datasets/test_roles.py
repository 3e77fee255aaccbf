import json

import pytest

from detectors.flows.table import FlowTable
from tests.webapp.datasets.samples import UNCLEAR_BENIGN
from webapp.datasets.models import Dataset


@pytest.fixture
def correct(api, run_jobs, django_capture_on_commit_callbacks):
    def correct(dataset, **roles):
        with django_capture_on_commit_callbacks(execute=True):
            response = api.post(f"/api/v1/datasets/{dataset.pk}/roles/", roles)
            assert response.status_code == 202, response.text
            run_jobs()
        return Dataset.objects.get(pk=response.json()["id"])

    return correct


def test_an_unclear_table_waits_for_an_answer(imported, api, correct):
    dataset = imported(UNCLEAR_BENIGN)
    shown = api.get(f"/api/v1/datasets/{dataset.pk}/").json()
    assert (shown["state"], shown["proposal"]["field"]) == ("needs_mapping", "benign")
    assert shown["error"] == shown["proposal"]["question"]

    dataset = correct(dataset, benign=["green"])
    assert (dataset.state, dataset.error, dataset.manifest.classes) == (
        "ready",
        "",
        {"Benign": 40, "red": 20},
    )


def test_sending_a_proposal_back_lets_no_second_label_in(imported, correct):
    rows = (f"{n % 7 + 0.5},{n % 2},{'red' if n % 2 else 'green'}" for n in range(60))
    dataset = imported("\n".join(["bytes,gt,label", *rows]).encode())
    proposed = dataset.proposal.roles.model_dump()
    assert "gt" in proposed["numeric"]
    assert correct(dataset, **proposed | {"benign": ["green"]}).manifest.features == ["bytes"]


def test_a_wrong_answer_leaves_the_question_open(imported, correct):
    dataset = correct(imported(UNCLEAR_BENIGN), time="absent")
    assert dataset.state == "needs_mapping"
    assert "no column" in dataset.error
    assert correct(dataset, benign=["green"]).state == "ready"


def test_a_correction_replaces_the_table_and_keeps_earlier_answers(imported, correct):
    before = correct(imported(UNCLEAR_BENIGN), benign=["green"])
    old_folder = before.folder
    after = correct(before, ignored=["site"])
    assert (after.pk, after.manifest.features) == (before.pk, ["bytes", "packets"])
    assert after.manifest.classes == before.manifest.classes
    assert not old_folder.exists()


@pytest.mark.parametrize("roles", [{"label": "absent"}, {"label": "site"}])
def test_a_correction_that_fails_or_asks_loses_nothing(imported, correct, roles):
    before = imported()
    after = correct(before, **roles)
    assert (after.state, bool(after.error)) == ("ready", True)
    assert FlowTable.open(after.folder).manifest == before.manifest


def test_a_cancelled_correction_loses_nothing(imported, api):
    before = imported()
    api.post(f"/api/v1/datasets/{before.pk}/roles/", {"ignored": ["site"]})
    assert not Dataset.objects.ready().exists()
    assert api.post(f"/api/v1/datasets/{before.pk}/roles/", {}).status_code == 400
    api.post(f"/api/v1/datasets/{before.pk}/cancel/")
    assert FlowTable.open(Dataset.objects.ready().get().folder).manifest == before.manifest


def test_a_dataset_with_runs_is_corrected_as_a_new_one(imported, correct, give_runs):
    original = imported()
    give_runs(original)
    copy = correct(original, ignored=["site"])
    assert (copy.name, copy.manifest.features) == ("flows.csv (corrected)", ["bytes", "packets"])
    assert FlowTable.open(Dataset.objects.get(pk=original.pk).folder).manifest == original.manifest


def test_only_its_owner_or_an_administrator_corrects_a_dataset(imported, api_of, colleague, administrator):
    address = f"/api/v1/datasets/{imported().pk}/roles/"
    assert api_of(colleague).post(address, {}).status_code == 403
    assert api_of(administrator).post(address, {}).status_code == 202


@pytest.mark.parametrize("body", [[], {"label": 3}, {"unknown": "x"}, {"label": "\0"}, None])
def test_malformed_roles_are_refused(imported, api, body):
    address = f"/api/v1/datasets/{imported().pk}/roles/"
    assert api.post(address, json.dumps(body), content_type="application/json").status_code == 400
