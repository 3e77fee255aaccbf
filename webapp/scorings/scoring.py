"""Queues, cancels and deletes scorings. The pages and the API both come through here."""

from django.db import transaction

from detectors.evaluation.thresholds import threshold_for
from detectors.scoring.planning import check_fit
from webapp.accounts.models import User
from webapp.experiments.planning import open_table
from webapp.experiments.submission import find_dataset, hold
from webapp.jobs import actions as jobs
from webapp.jobs.models import Kind, Queue
from webapp.scorings import evaluations
from webapp.scorings.abilities import card_of, find_run, hold_run
from webapp.scorings.models import Scoring
from webapp.scorings.orders import ScoringOrder


def submit(order: ScoringOrder, owner: User) -> Scoring:
    run, dataset = find_run(order.run), find_dataset(order.dataset)
    card = card_of(run)
    check_fit(card, open_table(dataset).manifest)
    threshold_for(card.thresholds, order.false_positive_rate)
    with transaction.atomic():
        hold(dataset)
        hold_run(run)
        return Scoring.objects.create(
            run=run,
            dataset=dataset,
            false_positive_rate=order.false_positive_rate,
            job=jobs.enqueue(Kind.SCORING, owner, Queue.CPU),
        )


def cancel(scoring: Scoring, user: User) -> None:
    user.require_right_to_change(scoring.job.owner, "scoring")
    jobs.cancel(scoring.job)


@transaction.atomic
def delete(scoring: Scoring, user: User) -> None:
    """With its files, its explanations, and the run that it added to the comparisons."""
    user.require_right_to_change(scoring.job.owner, "scoring")
    # Once cancelled it can publish nothing, so no evaluation appears between the next two lines.
    jobs.cancel(scoring.job)
    evaluations.withdraw(scoring)
    scoring.job.delete()
