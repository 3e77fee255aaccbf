import json
import os
import subprocess
import sys

from detectors.flows.synthetic import write_capture
from tests.plugins import install_example


def test_an_installed_detector_is_found_and_trained_and_broken_ones_are_left_out(tmp_path):
    broken = {"absent": "no_such_module:SPEC", "twin": "detectors.models.controls.spec:MAJORITY"}
    environment = os.environ | {"PYTHONPATH": str(install_example(tmp_path / "site", **broken))}
    write_capture(tmp_path / "flows.csv", flows=2000)
    command = ["evaluate", tmp_path / "flows.csv", "--detector", "gated", "--set", "width=16", "--json"]
    done = subprocess.run(
        [sys.executable, "-m", "manage", *command], env=environment, capture_output=True, text=True
    )
    report = json.loads(done.stdout)
    assert report["options"]["width"] == 16
    assert report["metrics"]["roc_auc"] > 0.7
    assert all(f"{value} is left out" in done.stderr for value in broken.values())
