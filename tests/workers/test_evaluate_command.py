import json

import numpy as np
import polars as pl
import pytest
from django.core.management import CommandError, call_command

from detectors.flows.synthetic import write_capture
from detectors.trained import Model
from tests.detectors.evaluation.reference import assert_equals_scikit_learn


@pytest.fixture
def capture(tmp_path):
    write_capture(tmp_path / "office.csv", flows=3000)
    return tmp_path / "office.csv"


def evaluate(*arguments):
    call_command("evaluate", *map(str, arguments))


def test_its_json_equals_scikit_learn_on_the_predictions_it_exports(capture, tmp_path, capsys):
    out, model = tmp_path / "out.csv", tmp_path / "model"
    evaluate(
        capture,
        "--detector",
        "xgboost",
        "--set",
        "rounds=20",
        "--json",
        "--predictions",
        out,
        "--save",
        model,
    )
    printed = capsys.readouterr()
    report, predictions = json.loads(printed.out), pl.read_csv(out)

    assert "Round 20 of 20" in printed.err
    assert predictions["label"].equals(pl.read_csv(capture)["label"][predictions["row"]])
    assert predictions.height == report["split"]["test"]
    probabilities = predictions[:, 3:].to_numpy().astype(np.float32)
    assert predictions["predicted"].to_list() == [
        report["classes"][at] for at in probabilities.argmax(axis=1)
    ]
    assert_equals_scikit_learn(report, predictions["label"].to_numpy(), probabilities, ["Benign"])
    assert Model.load(model).card.options["rounds"] == 20


def test_it_prints_a_table_and_marks_a_random_split(capture, capsys):
    evaluate(capture, "--detector", "majority", "--split", "random", "--labels", '{"Scan": null}')
    printed = capsys.readouterr().out
    assert "random (optimistic)" in printed
    assert "Macro-F1" in printed
    assert "Scan" not in printed.split("Class")[1].split("\n\n")[0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--detector", "nothing"], "no detector `nothing`"),
        (["--detector", "stegcn", "--set", "epochs"], "OPTION=VALUE"),
        (["--detector", "stegcn", "--set", "epochs=many"], "`epochs`"),
        (["--detector", "majority", "--seed", "-1"], "a seed is"),
        (["--detector", "majority", "--test-share", "2"], "test_share"),
        (["--detector", "majority", "--labels", "coarse"], "choose families"),
        (["--detector", "majority", "--predictions", "no/such/folder.csv"], "cannot write"),
    ],
)
def test_a_refusal_is_one_message(capture, arguments, message):
    with pytest.raises(CommandError, match=message):
        evaluate(capture, *arguments)


def test_it_never_overwrites_its_input(capture):
    with pytest.raises(CommandError, match="overwrite"):
        evaluate(capture, "--detector", "majority", "--predictions", capture)


@pytest.mark.real_data
def test_the_host_lookup_makes_no_mistake_on_ctu_13(real_data, capsys):
    evaluate(real_data / "captures/ctu13-scenario6.binetflow.xz", "--detector", "host-lookup", "--json")
    report = json.loads(capsys.readouterr().out)
    assert (report["split"]["kind"], report["split"]["test"]) == ("time", 111_784)
    assert report["metrics"]["accuracy"] == 1
