"""Making up for lost workers and lost messages. Any number of sweeps may run at once."""

from django.db.models.functions import Now

from webapp.jobs.broker import wake
from webapp.jobs.models import Job, State
from workers.attempt import Attempt
from workers.supervisor import tidy


def sweep() -> None:
    for job in Job.objects.filter(state=State.RUNNING, lease_until__lt=Now()):
        attempt = Attempt(job)
        attempt.retry("Its worker stopped answering.")
        tidy(attempt)
    for queue in Job.objects.filter(state=State.QUEUED).values_list("queue", flat=True).distinct():
        wake(queue)
