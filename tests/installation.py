"""A real installation in a folder of its own, driven through the `flowjury` command."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

import requests

FLOWJURY = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]


def wait_for(condition, seconds=120):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)
    return value


class Installation:
    def __init__(self, folder, **environment):
        self.home = folder / "home"
        self.output_path = folder / "output.txt"
        own = {
            "FLOWJURY_HOME": str(self.home),
            "DATABASE_URL": "",
            "FLOWJURY_CORES": "1",
            "DJANGO_SETTINGS_MODULE": "webapp.settings",
        }
        self.environment = os.environ | own | environment

    def command(self, *arguments):
        return subprocess.run(
            [*FLOWJURY, *arguments], env=self.environment, capture_output=True, text=True, timeout=300
        )

    def up(self, *arguments):
        """Start on a free port, which sets `address`, `first_link`, `token` and `api`."""
        with self.output_path.open("w") as output:
            self.process = subprocess.Popen(
                [*FLOWJURY, "up", "--port", "0", *arguments],
                env=self.environment,
                stdout=output,
                stderr=output,
            )
        self.first_link, self.address = wait_for(self._printed_link).group(0, 1)
        self.token = self.command("token", "admin").stdout.strip()
        self.api = requests.Session()
        self.api.trust_env = False
        self.api.headers["Authorization"] = f"Token {self.token}"
        return self

    def _printed_link(self):
        assert self.process.poll() is None, self.output
        return re.search(r"(http://127\.0\.0\.1:\d+)/account/sign-in/\S+/", self.output)

    @property
    def output(self):
        return self.output_path.read_text()

    def url(self, path):
        return f"{self.address}/api/v1/{path}"

    def sign_in_link(self, username="admin"):
        """A new one, since a link works once."""
        return self.command("invite", username, "--address", self.address).stdout.strip()

    def stop(self):
        self.process.terminate()
        return self.process.wait(timeout=60)
