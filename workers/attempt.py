"""One try at a job. Once the job is cancelled or given to another worker, nothing here can change it."""

import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Expression, F, QuerySet
from django.db.models.functions import Now

from webapp.jobs.models import Job, State

REPORT_SECONDS = 0.25


class AttemptOverError(Exception):
    """The job is no longer this attempt's to work on."""


def lease_end() -> Expression:
    """By the database's clock, which all hosts share."""
    return Now() + timedelta(seconds=settings.FLOWJURY_LEASE_SECONDS)


class Attempt:
    def __init__(self, job: Job) -> None:
        self.job = job
        self._reported_at = -REPORT_SECONDS
        self._reported_message = ""

    @property
    def held(self) -> QuerySet[Job]:
        """The job's row, for as long as it is this attempt's."""
        return Job.objects.filter(pk=self.job.pk, state=State.RUNNING, attempts=self.job.attempts)

    @property
    def folder(self) -> Path:
        """Empty at the start. What is in it at publication is the job's result."""
        return self.job.result_folder

    @property
    def checkpoints(self) -> Path:
        """Shared with earlier and later attempts, and removed when the job ends."""
        return self.job.checkpoint_folder

    def make_folders(self) -> None:
        # After a database is restored or rolled back, a number can come round again.
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        self.checkpoints.mkdir(exist_ok=True)

    def report(self, fraction: float, message: str = "", live: dict[str, Any] | None = None) -> None:
        """Show progress. Cheap to call often: a mere change of fraction is saved four times a second."""
        is_news = live is not None or message != self._reported_message
        if not is_news and time.monotonic() - self._reported_at < REPORT_SECONDS:
            return
        self._reported_at, self._reported_message = time.monotonic(), message
        changes = {} if live is None else {"live": live}
        if not self.held.update(progress=min(max(fraction, 0), 1), message=message, **changes):
            raise AttemptOverError

    @contextmanager
    def publishing(self) -> Iterator[None]:
        """Finish the job, in one transaction with whatever the block saves."""
        with transaction.atomic():
            if not self._end(State.FINISHED, progress=1, message=""):
                raise AttemptOverError
            yield

    def renew_lease(self) -> None:
        self.held.update(lease_until=lease_end())

    def fail(self, reason: str) -> None:
        self._end(State.FAILED, reason=reason)

    def retry(self, cause: str) -> None:
        """Queue the job again after a fault that may pass, or fail it at the limit."""
        tries = self.job.attempts - self.job.interruptions
        if tries >= settings.FLOWJURY_MAX_ATTEMPTS:
            self.fail(f"{cause} It was given up after attempt {tries}.")
        else:
            self._requeue(message=f"{cause} It will be tried again.")

    def interrupt(self) -> None:
        """Queue the job again without counting this attempt against it."""
        self._requeue(
            message="Its worker was shut down. It will go on.", interruptions=F("interruptions") + 1
        )

    def _requeue(self, **changes: Any) -> None:
        self.held.update(state=State.QUEUED, lease_until=None, **changes)

    def _end(self, state: State, **changes: Any) -> bool:
        return bool(self.held.update(state=state, ended_at=Now(), lease_until=None, **changes))
