"""The one Celery task: work through a queue."""

from django.db import close_old_connections

from webapp.celery import WORK_TASK, app
from workers.claim import claim_next
from workers.supervisor import shutting_down, supervise


@app.task(name=WORK_TASK)
def work(queue: str) -> None:
    """A spare or repeated message finds nothing to claim, and does nothing."""
    try:
        while not shutting_down.is_set() and (attempt := claim_next(queue)):
            supervise(attempt)
    finally:
        close_old_connections()
