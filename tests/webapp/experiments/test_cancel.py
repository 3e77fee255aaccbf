import pytest

from tests.experiments import finish, queue, run_of


@pytest.fixture
def experiment(dataset):
    return queue(dataset, seeds=[0, 1])


def states(experiment):
    return [run.job.state for run in experiment.runs.all()]


def test_one_run_is_cancelled_alone(api, experiment):
    answer = api.post(f"/api/v1/runs/{run_of(experiment, 'XGBoost').pk}/cancel/")

    assert answer.json()["state"] == "cancelled"
    assert states(experiment) == ["cancelled", "queued", "queued", "queued"]


def test_a_finished_run_cannot_be_cancelled(api, experiment):
    finish(run := run_of(experiment, "XGBoost"))

    assert api.post(f"/api/v1/runs/{run.pk}/cancel/").status_code == 409
    assert states(experiment)[0] == "finished"


def test_cancelling_an_experiment_keeps_what_has_finished(pages, experiment):
    finish(run_of(experiment, "XGBoost"))

    pages.post(f"/experiments/{experiment.pk}/cancel/")

    assert states(experiment) == ["finished", "cancelled", "cancelled", "cancelled"]


def test_a_colleague_cannot_cancel(api_of, client_of, colleague, experiment):
    for client, root in ((api_of(colleague), "/api/v1"), (client_of(colleague), "")):
        assert client.post(f"{root}/experiments/{experiment.pk}/cancel/").status_code == 403
        assert client.post(f"{root}/runs/{run_of(experiment, 'XGBoost').pk}/cancel/").status_code == 403
    assert set(states(experiment)) == {"queued"}


def test_an_administrator_can_cancel_anyones_experiment(api_of, administrator, experiment):
    answer = api_of(administrator).post(f"/api/v1/experiments/{experiment.pk}/cancel/")

    assert answer.json()["state"] == "cancelled"
