"""Both ways in for a user's own detector, against a real server with real workers."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.experiments import write_flows
from tests.installation import Installation
from tests.plugins import install_example
from tests.scorings import ended, uploaded

MANUAL = Path(__file__).parents[1] / "docs" / "your-own-detector.md"


@pytest.fixture
def extended(tmp_path):
    """An installation that also has the manual's example package."""
    installation = Installation(tmp_path, PYTHONPATH=str(install_example(tmp_path / "site"))).up()
    yield installation
    installation.stop()


def experiment_with(server, variant, folder):
    order = {"dataset": uploaded(server, write_flows(folder / "flows.csv")), "variants": [variant]}
    return server.api.post(server.url("experiments/"), json=order).json()["id"]


def compared(server, experiment):
    assert ended(server, f"experiments/{experiment}/")["state"] == "finished"
    rows = server.api.get(server.url(f"experiments/{experiment}/comparison/")).json()["rows"]
    return {row["detector"]: row for row in rows}


def test_an_installed_detector_gets_the_form_the_api_the_queue_and_the_comparison(extended, tmp_path):
    variant = {"detector": "gated", "options": {"width": 16, "epochs": 5, "batch_size": 16}}
    experiment = experiment_with(extended, variant, tmp_path)

    catalog = {one["name"]: one for one in extended.api.get(extended.url("detectors/")).json()["results"]}
    assert "width" in catalog["gated"]["options"]["properties"]
    assert compared(extended, experiment)["gated"]["metrics"]["macro_f1"]["mean"] > 0.9

    browser = extended.api
    browser.get(extended.first_link)
    form = browser.get(f"{extended.address}/experiments/new/").text
    assert 'name="detectors" value="gated"' in form and "Your own" in form
    assert 'name="gated-width"' in browser.get(f"{extended.address}/detectors/gated/options/").text
    assert "Gated network" in browser.get(f"{extended.address}/experiments/{experiment}/").text


def test_the_script_in_the_manual_enters_a_model_of_another_framework(server, tmp_path):
    script = re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)[-1]
    experiment = experiment_with(server, {"detector": "majority"}, tmp_path)
    environment = {"FLOWJURY_URL": server.address, "FLOWJURY_TOKEN": server.token, "no_proxy": "127.0.0.1"}

    subprocess.run([sys.executable, "-c", script, str(experiment)], env=os.environ | environment, check=True)

    row = compared(server, experiment)["external"]
    assert (row["name"], row["origin"]) == ("My trees", "external")
    assert row["metrics"]["macro_f1"]["mean"] > 0.9
