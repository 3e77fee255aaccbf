"""The job of a run: train one variant with one seed, and publish its report, predictions and model."""

import logging
import time

from detectors.catalog import find_detector
from detectors.errors import UnsuitableError
from detectors.pipeline import run_detector
from detectors.protocol.plan import plan_for
from detectors.training.monitor import Monitor, Progress
from webapp.experiments.curve import Curve
from webapp.experiments.models import MODEL_FILE, PREDICTIONS_FILE, REPORT_FILE, Run
from webapp.experiments.planning import open_flows
from workers.attempt import REPORT_SECONDS, Attempt

logger = logging.getLogger(__name__)


def execute_run(attempt: Attempt) -> None:
    run = Run.objects.get(job=attempt.job)
    experiment = run.experiment
    logger.info("Training %s on %s.", run, experiment.dataset)
    table, protocol = open_flows(experiment.dataset, experiment.test_dataset, experiment.protocol)
    plan = plan_for(table, protocol)
    if plan.summary.split.fingerprint != experiment.plan.split.fingerprint:
        raise UnsuitableError(
            "This worker splits the flows differently from the server that queued the run, so its result "
            "could not be compared. Give both the same versions, and submit the experiment again."
        )
    spec = find_detector(run.variant.detector)
    options = spec.resolve(changes=run.variant.options)
    monitor = Monitor(ProgressRelay(attempt), attempt.checkpoints)
    outcome = run_detector(table, plan, spec, options, seed=run.seed, monitor=monitor)

    (attempt.folder / REPORT_FILE).write_bytes(outcome.report.model_dump_json().encode())
    (attempt.folder / MODEL_FILE).write_bytes(outcome.model_file)
    outcome.predictions.write_parquet(attempt.folder / PREDICTIONS_FILE)
    logger.info("Test macro-F1: %.4f", outcome.report.metrics.macro_f1)
    with attempt.publishing():
        run.record(outcome.report)


class ProgressRelay:
    """Passes training's progress on to the job's row and its log."""

    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt
        self._message = ""
        self._epochs_seen = 0
        self._epochs_saved = 0
        self._saved_at = -REPORT_SECONDS

    def __call__(self, progress: Progress) -> None:
        if progress.message != self._message:
            self._message = progress.message
            logger.info("%s", progress.message)
        epochs = len(progress.history)
        ends_an_epoch, self._epochs_seen = epochs != self._epochs_seen, epochs
        # Boosting rounds can come by the hundred each second.
        if ends_an_epoch and time.monotonic() - self._saved_at < REPORT_SECONDS:
            return
        curve = None
        if epochs != self._epochs_saved:
            self._epochs_saved, self._saved_at = epochs, time.monotonic()
            curve = Curve.of(progress.history).model_dump()
        self._attempt.report(progress.fraction, progress.message, curve)
