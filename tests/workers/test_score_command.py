import json
import re
from pathlib import Path

import polars as pl
import pytest
from django.core.management import CommandError, call_command

from detectors.flows.synthetic import generate_capture, write_capture

ZEEK_NAMES = {
    "src_ip": "id.orig_h",
    "src_port": "id.orig_p",
    "dst_ip": "id.resp_h",
    "dst_port": "id.resp_p",
    "protocol": "proto",
    "src_packets": "orig_pkts",
    "dst_packets": "resp_pkts",
    "src_bytes": "orig_bytes",
    "dst_bytes": "resp_bytes",
    "state": "conn_state",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scoring")
    write_capture(folder / "office.csv", flows=3000)
    training = ["--detector", "xgboost", "--set", "rounds=20", "--features", "portable"]
    call_command("evaluate", str(folder / "office.csv"), *training, "--save", str(folder / "model.flowjury"))
    generate_capture(1000, seed=1).rename(ZEEK_NAMES).select(
        pl.exclude("time", "label"),
        ts=pl.col("time").dt.epoch("us") / 1e6,
        uid=pl.int_range(pl.len()).cast(pl.String),
        orig_ip_bytes="orig_bytes",
        resp_ip_bytes="resp_bytes",
    ).write_ndjson(folder / "conn.log")
    return folder


def score(folder, *arguments):
    call_command("score", str(folder / "model.flowjury"), *map(str, arguments))


def test_a_portable_model_scores_a_zeek_log(folder, tmp_path, capsys):
    every, ranked = tmp_path / "every.csv", tmp_path / "ranked.csv"
    score(
        folder,
        folder / "conn.log",
        "--output",
        every,
        "--alerts",
        ranked,
        "--false-positive-rate",
        0.03,
        "--json",
    )
    summary, flows, alerts = json.loads(capsys.readouterr().out), pl.read_csv(every), pl.read_csv(ranked)
    is_attack = generate_capture(1000, seed=1)["label"] != "Benign"
    assert (summary["flows"], summary["alerts"], summary["metrics"]) == (flows.height, alerts.height, None)
    assert is_attack[alerts["row"]].mean() > 2 * is_attack.mean()


def test_labelled_flows_are_judged(folder, tmp_path, capsys):
    write_capture(tmp_path / "other.csv", flows=1000, seed=2)
    score(folder, tmp_path / "other.csv")
    assert re.search(r"alerts in 1,000 flows.*Macro-F1", capsys.readouterr().out, re.DOTALL)


def test_its_training_file_is_not_judged_under_other_roles_or_beside_another(folder, tmp_path, capsys):
    write_capture(tmp_path / "other.csv", flows=500, seed=3)
    score(folder, folder / "office.csv", tmp_path / "other.csv", "--ignore", "state", "--json")
    assert json.loads(capsys.readouterr().out)["metrics"] is None


def test_refusals(folder, tmp_path):
    (tmp_path / "few.csv").write_text("size,speed\n1,2.5\n3,4.5\n")
    with pytest.raises(CommandError, match="lacks the features @duration"):
        score(folder, tmp_path / "few.csv")
    with pytest.raises(CommandError, match="overwrite"):
        score(folder, folder / "conn.log", "--output", folder / "model.flowjury")
    with pytest.raises(CommandError, match="cannot be opened"):
        score(tmp_path, folder / "conn.log")


def test_the_manuals_example_runs(folder, monkeypatch):
    page = (Path(__file__).parents[2] / "docs/using-models.md").read_text()
    monkeypatch.chdir(folder)
    exec(re.search(r"```python\n(from detectors.*?)```", page, re.DOTALL)[1], names := {})
    assert names["scored"].flows.height == 1000
