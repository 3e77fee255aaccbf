import shutil
import socket
import subprocess
from contextlib import ExitStack

import pytest

from tests.installation import Installation, wait_for
from tests.webapp.datasets.samples import CLEAR

pytestmark = pytest.mark.skipif(not shutil.which("redis-server"), reason="needs redis-server on PATH")


def test_a_job_submitted_before_redis_is_up_is_done_once_it_is(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    installation = Installation(tmp_path, REDIS_URL=f"redis://127.0.0.1:{port}/0").up()
    with ExitStack() as started:
        started.callback(installation.stop)
        created = installation.api.post(installation.url("datasets/"), files={"files": ("flows.csv", CLEAR)})
        assert created.status_code == 201

        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
        broker = started.enter_context(subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL))
        started.callback(broker.terminate)
        dataset = installation.url(f"datasets/{created.json()['id']}/")
        wait_for(lambda: installation.api.get(dataset).json()["state"] == "ready")
    assert not (installation.home / "broker").exists()
