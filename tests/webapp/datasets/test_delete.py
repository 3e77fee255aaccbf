import pytest

from tests.webapp.datasets.samples import CLEAR
from webapp.datasets.models import Dataset
from webapp.jobs.models import Job


@pytest.fixture
def delete(api, django_capture_on_commit_callbacks):
    def delete(pk):
        with django_capture_on_commit_callbacks(execute=True):
            return api.delete(f"/api/v1/datasets/{pk}/")

    return delete


def test_a_dataset_goes_with_its_files_and_jobs(imported, delete, stored_files):
    assert delete(imported().pk).status_code == 204
    assert (stored_files(), Job.objects.count()) == ([], 0)


def test_a_dataset_can_be_deleted_while_it_is_importing(post_files, delete, stored_files):
    assert delete(post_files(("a.csv", CLEAR)).json()["id"]).status_code == 204
    assert (stored_files(), Job.objects.count()) == ([], 0)


def test_a_dataset_with_runs_stays(imported, delete, give_runs):
    dataset = imported()
    give_runs(dataset)
    assert "has runs" in delete(dataset.pk).json()["detail"]


def test_deleting_a_corrected_copy_keeps_the_files_of_the_original(imported, delete, give_runs, api):
    original = imported()
    give_runs(original)
    copy = api.post(f"/api/v1/datasets/{original.pk}/roles/", {}).json()
    assert delete(copy["id"]).status_code == 204
    assert original.sources[0].path.read_bytes() == CLEAR


def test_the_page_asks_first_and_only_the_owner_may(imported, pages, client_of, colleague):
    address = f"/datasets/{imported().pk}/delete/"
    assert "cannot be undone" in pages.get(address).text
    assert client_of(colleague).post(address).status_code == 403
    assert Dataset.objects.exists()
    pages.post(address)
    assert not Dataset.objects.exists()
