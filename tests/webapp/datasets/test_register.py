import os

import pytest

from tests.webapp.datasets.samples import CLEAR
from webapp.datasets.models import Dataset

REGISTER = "/api/v1/datasets/register/"


@pytest.fixture
def captures(tmp_path):
    for name in ["monday/flows.csv", "tuesday/flows.csv", ".hidden/flows.csv"]:
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_bytes(CLEAR)
    return tmp_path


def test_a_folder_is_read_and_outlives_its_dataset(
    api_of, administrator, captures, run_jobs, django_capture_on_commit_callbacks
):
    api = api_of(administrator)
    before = sorted(captures.rglob("*"))
    address = f"/api/v1/datasets/{api.post(REGISTER, {'path': str(captures)}).json()['id']}/"
    run_jobs()
    assert [file["name"] for file in api.get(address).json()["files"]] == [
        "monday/flows.csv",
        "tuesday/flows.csv",
    ]
    with django_capture_on_commit_callbacks(execute=True):
        assert api.delete(address).status_code == 204
    assert sorted(captures.rglob("*")) == before


def test_a_file_is_registered_from_the_page(client_of, administrator, captures):
    response = client_of(administrator).post("/datasets/new/", {"server-path": captures / "monday/flows.csv"})
    assert response.url == Dataset.objects.get(name="flows.csv").get_absolute_url()


def test_a_member_cannot_register_or_learn_what_is_on_the_server(api, pages, captures):
    assert api.post(REGISTER, {"path": str(captures / "absent")}).status_code == 403
    assert pages.post("/datasets/new/", {"server-path": captures}).status_code == 403
    assert "server-path" not in pages.get("/datasets/new/").text
    assert not Dataset.objects.exists()


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("{}/absent", "No such file"),
        ("{}/empty", "no files"),
        ("{}/pipe", "not an ordinary"),
        ("a.csv", "whole path"),
    ],
)
def test_a_bad_path_is_refused_with_its_cause(api_of, administrator, tmp_path, path, cause):
    (tmp_path / "empty").mkdir()
    os.mkfifo(tmp_path / "pipe")
    assert cause in api_of(administrator).post(REGISTER, {"path": path.format(tmp_path)}).json()["detail"]


def test_a_file_that_has_gone_is_named(api_of, administrator, captures, run_jobs):
    api_of(administrator).post(REGISTER, {"path": str(captures)})
    (captures / "monday/flows.csv").unlink()
    run_jobs()
    assert Dataset.objects.get().error == "monday/flows.csv is no longer where it was on the server."
