"""The manual's script, against a real server with real workers."""

import os
import re
import subprocess
import sys
from pathlib import Path

import polars as pl

from tests.experiments import write_flows

MANUAL = Path(__file__).parents[1] / "docs" / "api.md"


def test_the_script_in_the_manual_goes_from_upload_to_comparison(server, tmp_path):
    script = re.search(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]
    environment = {"FLOWJURY_URL": server.address, "FLOWJURY_TOKEN": server.token, "no_proxy": "127.0.0.1"}

    result = subprocess.run(
        [sys.executable, "-c", script, write_flows(tmp_path / "flows.csv")],
        cwd=tmp_path,
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=400,
    )

    assert result.returncode == 0, result.stderr
    assert "The experiment has finished" in result.stdout
    assert "The control host-lookup does as well as the best detector" in result.stdout
    table = pl.read_csv(tmp_path / "comparison.csv")
    seeds = dict(table.select("Detector", "Seeds").iter_rows())
    assert seeds == {"xgboost": 2, "stegcn": 2, "majority": 1, "host-lookup": 1}
    assert table.filter(Detector="xgboost")["Macro-F1"].item() > 0.9
    assert pl.read_csv(tmp_path / "predictions.csv").height == 80
