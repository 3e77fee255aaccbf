"""Settings for real workers whose runs follow a script, and the handler that follows it."""

import json
import os
import signal
import time

from detectors.errors import TrainingError
from webapp.settings import *  # noqa: F403

DATABASES = {"default": json.loads(os.environ["FLOWJURY_TEST_DATABASE"])}
JOB_HANDLERS = {"run": "tests.workers.jobs.scripted.follow_script"}


def follow_script(attempt):
    """The script is the job's `live["script"]`. To "wait" is to go on only once there is a file "go"."""
    script = attempt.job.live["script"]
    checkpoint = attempt.checkpoints / "attempts"
    with checkpoint.open("a") as file:
        file.write(str(attempt.job.attempts))
    print("following", script)
    (attempt.job.folder / f"pid-{attempt.job.attempts}").symlink_to(str(os.getpid()))
    while script == "wait" and not (attempt.job.folder / "go").exists():
        time.sleep(0.05)
    if script == "refuse":
        raise TrainingError("The loss is not finite.")
    if script == "die":
        os.kill(os.getpid(), signal.SIGTERM)
    result = {"attempts": checkpoint.read_text(), "threads": os.environ["OMP_NUM_THREADS"]}
    (attempt.folder / "result.json").write_text(json.dumps(result))
    with attempt.publishing():
        pass
