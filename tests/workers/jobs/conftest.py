import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from django.db import connection, transaction

from tests.installation import FLOWJURY
from webapp.jobs.actions import enqueue
from webapp.jobs.models import Job, Kind, Queue


@pytest.fixture
def submit(member):
    def submit(script="finish", owner=member, queue=Queue.CPU):
        with transaction.atomic():
            job = enqueue(Kind.RUN, owner, queue)
            Job.objects.filter(pk=job.pk).update(live={"script": script})
        return job

    return submit


@pytest.fixture(scope="module")
def start_workers(django_db_setup):
    """Starts `flowjury worker` on the tests' own database and broker."""
    started = []

    def start(**changes):
        environment = os.environ | {
            "DJANGO_SETTINGS_MODULE": "tests.workers.jobs.scripted",
            "PYTHONPATH": str(Path(FLOWJURY[1]).parent),
            "FLOWJURY_TEST_DATABASE": json.dumps(connection.settings_dict, default=str),
            "FLOWJURY_CORES": "6",
            "FLOWJURY_RUNS_AT_ONCE": "2",
            "FLOWJURY_MAX_ATTEMPTS": "2",
        }
        process = subprocess.Popen([*FLOWJURY, "worker"], env=environment | changes, stdout=subprocess.PIPE)
        started.append(process)
        assert process.stdout.readline().startswith(b"Taking jobs")
        return process

    yield start
    for process in started:
        process.terminate()
        process.communicate(timeout=60)


@pytest.fixture
def home(settings):
    """The one that workers started from here inherit, without what earlier tests' jobs left in it."""
    shutil.rmtree(settings.FLOWJURY_HOME / "jobs", ignore_errors=True)
    return settings.FLOWJURY_HOME
