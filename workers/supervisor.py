"""Seeing one attempt through, from outside its process.

In a process of its own a job can be killed at any moment, returns all its memory, and never forks CUDA.
"""

import os
import signal
import subprocess
import threading
import time

from django.conf import settings

from webapp.jobs.models import Job, State
from workers.attempt import Attempt
from workers.children.lifeline import kill_child, start_child
from workers.handlers import UNEXPECTED, plain_reason
from workers.threads import thread_environment

LOOK_SECONDS = 0.5
TIDYING_SECONDS = 10

shutting_down = threading.Event()


def supervise(attempt: Attempt) -> None:
    try:
        process = start_process(attempt.job)
    except OSError as error:
        attempt.fail(plain_reason(error))
        raise
    try:
        watch(attempt, process)
    finally:
        kill_child(process)
    settle(attempt, process.returncode)
    tidy(attempt)


def start_process(job: Job) -> subprocess.Popen:
    job.folder.mkdir(parents=True, exist_ok=True)
    environment = os.environ | thread_environment(job)
    with job.log_path.open("ab") as log:
        return start_child("job", job.pk, job.attempts, stdout=log, stderr=log, env=environment)


def watch(attempt: Attempt, process: subprocess.Popen) -> None:
    """Keep the lease, until the process has ended or has to be."""
    renewed_at = time.monotonic()
    while not ends_within(process, LOOK_SECONDS) and not shutting_down.is_set():
        if not attempt.held.exists():
            if Job.objects.filter(pk=attempt.job.pk, state=State.FINISHED, attempts=attempt.job.attempts):
                ends_within(process, TIDYING_SECONDS)
            return
        if time.monotonic() - renewed_at > settings.FLOWJURY_LEASE_SECONDS / 6:
            attempt.renew_lease()
            renewed_at = time.monotonic()


def ends_within(process: subprocess.Popen, seconds: float) -> bool:
    try:
        process.wait(seconds)
    except subprocess.TimeoutExpired:
        return False
    return True


def settle(attempt: Attempt, exit_code: int) -> None:
    """Decide for a process that ended without a word. None of this changes a job that has ended."""
    if shutting_down.is_set():
        attempt.interrupt()
    elif exit_code == -signal.SIGKILL:
        attempt.retry("Its process was killed, as happens when memory runs out.")
    elif exit_code < 0:
        attempt.retry(f"Its process ended abruptly ({signal.strsignal(-exit_code)}).")
    else:
        attempt.fail(UNEXPECTED)


def tidy(attempt: Attempt) -> None:
    job = Job.objects.filter(pk=attempt.job.pk).first()
    if job is None:
        attempt.job.remove_files()
    elif not job.is_active:
        job.remove_leftovers()
