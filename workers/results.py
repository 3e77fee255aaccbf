"""The files that every run leaves, whether it was trained, scored or uploaded."""

import logging

import polars as pl

from detectors.evaluation.report import RunReport
from webapp.experiments.models import PREDICTIONS_FILE, REPORT_FILE
from workers.attempt import Attempt

logger = logging.getLogger(__name__)


def write_results(attempt: Attempt, report: RunReport, predictions: pl.DataFrame) -> None:
    (attempt.folder / REPORT_FILE).write_bytes(report.model_dump_json().encode())
    predictions.write_parquet(attempt.folder / PREDICTIONS_FILE)
    logger.info("Test macro-F1: %.4f", report.metrics.macro_f1)
