import pytest

from tests.experiments import finish_all, queue, run_of
from webapp.experiments.models import Experiment, Origin, Run
from webapp.jobs.models import Job, Kind
from webapp.team.models import Comment
from workers.attempt import AttemptOverError
from workers.claim import claim
from workers.supervisor import tidy


@pytest.fixture
def experiment(dataset):
    return queue(dataset, seeds=[0, 1])


@pytest.fixture
def delete(api, django_capture_on_commit_callbacks):
    def send(path):
        with django_capture_on_commit_callbacks(execute=True):
            return api.delete(f"/api/v1/{path}/")

    return send


def test_its_runs_files_and_comments_go_and_nothing_else(delete, dataset, experiment, member):
    kept = queue(dataset)
    finish_all(experiment)
    finish_all(kept)
    experiment.comments.create(author=member, text="Hm", run=experiment.runs.first())
    folders = [run.job.folder for run in experiment.runs.all()]
    assert all(folder.exists() for folder in folders)

    assert delete(f"experiments/{experiment.pk}").status_code == 204

    assert not any(folder.exists() for folder in folders)
    assert not Comment.objects.exists()
    assert Job.objects.filter(kind=Kind.RUN).count() == Run.objects.count() == 3
    assert all(run.report for run in kept.runs.all())


def test_a_dataset_can_go_only_after_its_experiments_archived_or_not(delete, dataset, experiment):
    Experiment.objects.update(archived=True)
    assert delete(f"datasets/{dataset.pk}").status_code == 400

    delete(f"experiments/{experiment.pk}")

    assert delete(f"datasets/{dataset.pk}").status_code == 204


def test_a_run_that_was_training_publishes_nothing_and_leaves_nothing(delete, experiment):
    attempt = claim(run_of(experiment, "XGBoost").job)

    delete(f"experiments/{experiment.pk}")
    attempt.make_folders()

    with pytest.raises(AttemptOverError), attempt.publishing():
        pass
    tidy(attempt)
    assert not attempt.job.folder.exists()


def test_a_continued_model_is_not_deleted_and_its_other_runs_go_on(delete, pages, dataset, experiment):
    child = run_of(queue(dataset), "XGBoost")
    child.parent = run_of(experiment, "XGBoost")
    child.save()

    answer = delete(f"experiments/{experiment.pk}")

    assert answer.status_code == 400
    assert f"by run {child.pk}." in answer.json()["detail"]
    assert "Nothing was deleted" in pages.post(f"/experiments/{experiment.pk}/delete/").text
    assert {run.job.state for run in experiment.runs.all()} == {"queued"}


def test_the_page_asks_before_it_deletes(pages, experiment):
    address = f"/experiments/{experiment.pk}/delete/"

    assert "Its 4 runs" in pages.get(address).text
    assert Experiment.objects.exists()
    assert pages.post(address).url == "/experiments/"
    assert not Experiment.objects.exists()


def test_a_run_goes_alone_only_if_it_was_uploaded(delete, pages, api_of, colleague, experiment):
    first, second = (run_of(experiment, "XGBoost", seed) for seed in (0, 1))
    assert delete(f"runs/{first.pk}").status_code == 400
    experiment.variants.filter(detector="xgboost").update(origin=Origin.EXTERNAL)

    assert api_of(colleague).delete(f"/api/v1/runs/{first.pk}/").status_code == 403
    assert delete(f"runs/{first.pk}").status_code == 204
    assert experiment.variants.filter(detector="xgboost").exists()
    pages.post(f"/runs/{second.pk}/delete/")

    assert not experiment.variants.filter(detector="xgboost").exists()
    assert Job.objects.filter(kind=Kind.RUN).count() == 2
