import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.webapp.datasets.samples import CLEAR
from webapp.datasets.models import Dataset


@pytest.fixture
def post_files(api):
    def post(*files, **fields):
        uploads = [SimpleUploadedFile(name, content) for name, content in files]
        return api.post("/api/v1/datasets/", {"files": uploads, **fields}, format="multipart")

    return post


@pytest.fixture
def imported(post_files, run_jobs):
    def upload(content=CLEAR, **fields):
        pk = post_files(("flows.csv", content), **fields).json()["id"]
        run_jobs()
        return Dataset.objects.get(pk=pk)

    return upload


@pytest.fixture
def stored_files(home):
    return lambda: [path for path in home.rglob("*") if path.is_file()]


@pytest.fixture
def give_runs(api):
    def submit(dataset):
        experiment = {
            "name": "x",
            "dataset": dataset.pk,
            "variants": [{"detector": "majority"}],
            "seeds": [0],
        }
        response = api.post("/api/v1/experiments/", experiment)
        assert response.status_code == 201, response.text

    return submit
