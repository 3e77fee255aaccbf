"""Choosing the next job of a queue, and taking it."""

import socket

from django.db.models import Count, F, Max, Min, Q
from django.db.models.functions import Now

from webapp.jobs.models import Job, State
from workers.attempt import Attempt, lease_end


def claim_next(queue: str) -> Attempt | None:
    while job := next_in_line(queue):
        if attempt := claim(job):
            return attempt
    return None


def next_in_line(queue: str) -> Job | None:
    """Users take turns: first who has the fewest jobs running, then who was served longest ago."""
    jobs = Job.objects.filter(queue=queue)
    waiting = Q(state=State.QUEUED)
    turn = (
        jobs.filter(owner__in=jobs.filter(waiting).values("owner"))
        .values("owner")
        .annotate(
            running=Count("pk", filter=Q(state=State.RUNNING)),
            served_at=Max("started_at"),
            oldest=Min("pk", filter=waiting),
        )
        .order_by("running", F("served_at").asc(nulls_first=True), "oldest")
        .first()
    )
    return jobs.filter(pk=turn["oldest"]).first() if turn else None


def claim(job: Job) -> Attempt | None:
    """Take the job, unless another worker has since `job` was read."""
    unclaimed = Job.objects.filter(pk=job.pk, state=State.QUEUED, attempts=job.attempts)
    job.attempts += 1
    job.worker = socket.gethostname()
    won = unclaimed.update(
        state=State.RUNNING,
        attempts=job.attempts,
        worker=job.worker,
        lease_until=lease_end(),
        started_at=Now(),
        message="Starting",
    )
    return Attempt(job) if won else None
