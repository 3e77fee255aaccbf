import pytest

from tests.experiments import finish, queue, run_of
from workers.attempt import AttemptOverError
from workers.claim import claim


@pytest.fixture
def run(dataset):
    return run_of(queue(dataset), "XGBoost")


def retry(api, run):
    return api.post(f"/api/v1/runs/{run.pk}/retry/")


def test_a_failed_run_is_trained_again_in_its_place(api, run, run_jobs):
    claim(run.job).fail("The worker's disk is full.")

    queued = retry(api, run).json()
    run_jobs()

    experiment = api.get(f"/api/v1/experiments/{run.experiment_id}/").json()
    assert (queued["state"], queued["error"]) == ("queued", "")
    assert (experiment["state"], experiment["runs"]) == ("finished", [run.pk])


def test_a_finished_run_never_changes(api, pages, run):
    finish(run)
    before = api.get(f"/api/v1/runs/{run.pk}/").json()

    assert retry(api, run).status_code == 409
    assert "was not queued again" in pages.post(f"/runs/{run.pk}/retry/", follow=True).text
    assert api.get(f"/api/v1/runs/{run.pk}/").json() == before


def test_the_cancelled_attempt_cannot_publish_for_the_new_one(pages, run):
    cancelled = claim(run.job)
    pages.post(f"/runs/{run.pk}/cancel/")
    pages.post(f"/runs/{run.pk}/retry/")

    assert claim(run_of(run.experiment, "XGBoost").job)
    with pytest.raises(AttemptOverError), cancelled.publishing():
        pass


def test_earlier_attempts_do_not_count_against_the_limit(api, run, settings):
    settings.FLOWJURY_MAX_ATTEMPTS = 2
    claim(run.job).fail("It broke.")
    retry(api, run)
    run.job.refresh_from_db()

    claim(run.job).retry("It was killed.")

    run.job.refresh_from_db()
    assert run.job.state == "queued"


def test_a_colleague_cannot_retry_it(api_of, client_of, colleague, run):
    claim(run.job).fail("It broke.")

    assert retry(api_of(colleague), run).status_code == 403
    assert client_of(colleague).post(f"/runs/{run.pk}/retry/").status_code == 403
