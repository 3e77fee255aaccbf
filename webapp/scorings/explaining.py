"""Queues the explanation of one flow, unless somebody has already asked for it."""

import polars as pl
from django.db import transaction

from detectors.errors import UnsuitableError
from webapp.accounts.models import User
from webapp.experiments.models import PREDICTIONS_FILE, Run
from webapp.jobs.actions import enqueue
from webapp.jobs.models import ACTIVE, Kind, Queue, State
from webapp.scorings.abilities import can_explain, card_of, find_run, hold_run
from webapp.scorings.models import Explanation, Scoring
from webapp.scorings.orders import ExplanationOrder


def submit(order: ExplanationOrder, owner: User) -> Explanation:
    run, scoring = _subject(order)
    detector = card_of(run).detector
    if not can_explain(run):
        raise UnsuitableError(f"The verdicts of {detector} cannot be explained.")
    _check_row(run, scoring, order.row)
    with transaction.atomic():
        hold_run(run)
        earlier = run.explanations.filter(scoring=scoring, row=order.row)
        if usable := earlier.filter(job__state__in=[*ACTIVE, State.FINISHED]).first():
            return usable
        earlier.delete()
        job = enqueue(Kind.EXPLANATION, owner, Queue.QUICK)
        return run.explanations.create(scoring=scoring, row=order.row, job=job)


def _subject(order: ExplanationOrder) -> tuple[Run, Scoring | None]:
    """The run that has the model, and the scoring that has the flow. A scored run stands for its scoring."""
    if order.scoring is None:
        assert order.run is not None
        run = find_run(order.run)
        scoring = Scoring.objects.filter(job=run.job).first()
        return (scoring.run if scoring else run), scoring
    scoring = Scoring.objects.filter(pk=order.scoring).first()
    if scoring is None:
        raise UnsuitableError(f"There is no scoring {order.scoring}.")
    if not scoring.is_finished:
        raise UnsuitableError(f"Scoring {scoring.pk} has no verdicts: its state is {scoring.job.state}.")
    return scoring.run, scoring


def _check_row(run: Run, scoring: Scoring | None, row: int) -> None:
    judged = scoring.flows() if scoring else pl.scan_parquet(run.file(PREDICTIONS_FILE), glob=False)
    if judged.select("row").filter(pl.col("row") == row).collect().is_empty():
        flows = "the scored flows" if scoring else "this run's test flows"
        raise UnsuitableError(f"Row {row} is not one of {flows}.")
