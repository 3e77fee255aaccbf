"""The job of an external run: judge the predictions that were uploaded for an experiment's test flows."""

from detectors.external import judge_predictions
from webapp.experiments.models import Run
from webapp.experiments.planning import plan_of
from webapp.scorings.external import upload_of
from workers.attempt import Attempt
from workers.results import write_results


def judge_upload(attempt: Attempt) -> None:
    run = Run.objects.get(job=attempt.job)
    attempt.report(0.1, "Judging the predictions")
    report, predictions = judge_predictions(*plan_of(run.experiment), upload_of(attempt.job), run.seed)
    write_results(attempt, report, predictions)
    with attempt.publishing():
        run.record(report)
    upload_of(attempt.job).unlink(missing_ok=True)
