from types import SimpleNamespace

import pytest

from detectors.evaluation.scores import Epoch
from detectors.trained import Model
from detectors.training.monitor import Monitor
from tests.experiments import add_dataset, queue, run_of
from webapp.experiments.curve import MOST_POINTS
from webapp.experiments.models import MODEL_FILE
from workers.runs import ProgressRelay


@pytest.fixture
def experiment(member):
    return queue(add_dataset(member), seeds=[4])


def test_a_run_publishes_its_scores_its_curve_and_a_model_that_loads(experiment, run_jobs):
    run_jobs()

    run = run_of(experiment, "XGBoost", seed=4)
    assert run.is_finished, run.job.reason
    assert run.macro_f1 == run.report.metrics.macro_f1 > 0.9
    assert run.curve.epoch == [epoch.epoch for epoch in run.report.history]
    assert run.curve.epoch[-1] == 5
    card = Model.load(run.file(MODEL_FILE)).card
    assert (card.seed, card.options["rounds"]) == (4, 5)


def test_a_run_tests_on_a_second_dataset(member, run_jobs):
    experiment = queue(add_dataset(member), test_dataset=add_dataset(member, seed=1).pk)

    run_jobs()

    assert sum(map(sum, run_of(experiment, "XGBoost").report.confusion)) == 400


def test_a_worker_that_splits_differently_fails_the_run(experiment, run_jobs):
    experiment.plan_data["split"]["fingerprint"] = "from another version"
    experiment.save()

    run_jobs()

    assert "splits the flows differently" in run_of(experiment, "XGBoost", seed=4).job.reason


def test_a_long_history_is_thinned_and_its_last_epoch_is_saved():
    curves = []
    monitor = Monitor(ProgressRelay(SimpleNamespace(report=lambda share, message, live: curves.append(live))))

    for number in range(1, 1001):
        scores = {"validation_loss": 1, "validation_macro_f1": 0.5, "validation_recall": {}}
        monitor.record(Epoch(epoch=number, loss=1, **scores), of=1000)
    monitor.report(0.9, "Predicting")

    epochs = list(filter(None, curves))[-1]["epoch"]
    assert (len(epochs), epochs[-1]) == (MOST_POINTS, 1000)
