"""Waiting for what real workers do."""

import json

import psutil

from tests.installation import wait_for


def reaches(job, state):
    wait_for(lambda: job.refresh_from_db() or job.state == state or not job.is_active)
    assert job.state == state, job.reason + job.read_log()


def process_of(job, attempt=1):
    link = job.folder / f"pid-{attempt}"
    wait_for(link.is_symlink)
    return psutil.Process(int(link.readlink().name))


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def let_finish(job):
    (job.folder / "go").touch()
    reaches(job, "finished")


def result_of(job):
    return json.loads((job.result_folder / "result.json").read_text())
