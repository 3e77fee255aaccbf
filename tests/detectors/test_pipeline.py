import numpy as np
import polars as pl
import pytest

from detectors.catalog import CATALOG, controls_for, find_detector
from detectors.errors import BadFileError, UnsuitableError
from detectors.evaluation.predictions import write_predictions_csv
from detectors.flows.columns import DESTINATION, LABEL, SOURCE, TIME
from detectors.flows.manifest import Finding
from detectors.pipeline import run_detector
from detectors.protocol.options import Protocol
from detectors.protocol.plan import plan_for
from detectors.trained import Model
from tests.detectors.tables import at, easy_flows, table_of

QUICK = {"stegcn": {"epochs": 4, "steps_per_epoch": 15, "batch_size": 256, "layers": 4}}


def run(flows, name, **protocol):
    table, spec = table_of(flows), CATALOG[name]
    options = spec.resolve(changes=QUICK.get(name))
    return run_detector(table, plan_for(table, Protocol(**protocol)), spec, options, device="cpu")


@pytest.mark.parametrize("name", ["stegcn", "xgboost", "host-lookup"])
def test_shuffled_labels_give_chance_results(name):
    flows = easy_flows(5000).with_columns(pl.col(LABEL).shuffle(seed=0))
    metrics = run(flows, name, split="class-time").report.metrics
    assert metrics.roc_auc == pytest.approx(0.5, abs=0.06)
    assert metrics.macro_recall == pytest.approx(1 / 3, abs=0.05)


@pytest.mark.parametrize("name", ["stegcn", "xgboost", "host-lookup"])
def test_labels_drawn_per_host_are_learned_by_heart_except_under_the_hosts_split(name):
    random = np.random.default_rng(0)
    hosts = random.integers(1500, size=12_000)
    flows = {
        TIME: at(np.arange(len(hosts))),
        SOURCE: hosts.astype(str),
        DESTINATION: ["server"] * len(hosts),
        LABEL: random.choice(["Benign", "Bot"], 1500)[hosts],
        **{f"habit {number}": random.normal(size=1500)[hosts] for number in range(12)},
    }
    assert run(flows, name, split="hosts").report.metrics.roc_auc == pytest.approx(0.5, abs=0.1)
    if name != "stegcn":  # It trains too briefly here to memorise anything.
        assert run(flows, name, split="random").report.metrics.roc_auc > 0.95


def test_the_controls_answer_with_the_commonest_training_class():
    flows = {
        TIME: at(range(20)),
        SOURCE: ["bot", "desk", "desk", "desk"] * 4 + ["bot", "new", "desk", "bot"],
        DESTINATION: ["server"] * 20,
        LABEL: ["Bot", "Benign", "Benign", "Benign"] * 4 + ["Benign"] * 4,
        "size": range(20),
    }
    assert run(flows, "majority").predictions["predicted"].to_list() == ["Benign"] * 4
    assert run(flows, "host-lookup").predictions["predicted"].to_list() == ["Bot", "Benign", "Benign", "Bot"]


def test_a_report_has_its_most_confident_mistakes_and_its_false_alerts_per_hour():
    # A flow a minute, in two captures of 100 minutes with a night between them.
    minutes = np.r_[0:100, 1000:1100]
    flows = {TIME: at(minutes * 60), LABEL: ["Benign", "Scan", "Scan", "Scan"] * 50, "size": minutes}
    report = run(flows, "majority").report
    assert report.false_alerts_per_hour == pytest.approx(50 / (198 / 60))
    assert [(one.row, one.label, one.predicted) for one in report.mistakes] == [
        (row, "Benign", "Scan") for row in range(160, 200, 4)
    ]


def test_a_report_says_how_much_of_a_held_out_family_was_flagged():
    flows = easy_flows().with_columns(
        pl.when(pl.int_range(pl.len()).is_in([6, 7, 8, 12]))
        .then(pl.lit("Worm"))
        .otherwise(LABEL)
        .alias(LABEL)
    )
    # Three of the worms have a flood's features, and one a benign flow's.
    report = run(flows, "xgboost", hold_out="Worm").report
    assert report.unseen == {"Worm": 0.75}
    assert (report.per_class["Worm"].support, report.per_class["Flood"].precision) == (0, 1)


def test_the_host_lookup_joins_only_where_there_are_hosts():
    flows = easy_flows()
    assert [spec.name for spec in controls_for(table_of(flows).manifest)] == ["majority", "host-lookup"]
    assert [spec.name for spec in controls_for(table_of(flows.drop(SOURCE)).manifest)] == ["majority"]


def test_a_detector_that_needs_what_the_dataset_lacks_is_refused_with_the_ways_out():
    spec, untimed = CATALOG["stegcn"], easy_flows().drop(TIME)
    with pytest.raises(UnsuitableError, match=r"needs source and destination addresses.*`edge_key`"):
        run(easy_flows().drop(SOURCE), "stegcn")
    with pytest.raises(UnsuitableError, match=r"needs times.*declare"):
        run(untimed, "stegcn")
    sorted_rows = table_of(untimed, findings=[Finding(code="sorted_by_label", message="")])
    with pytest.raises(UnsuitableError, match="You can choose another detector"):
        spec.check(spec.resolve(), sorted_rows.manifest, Protocol())
    assert run(untimed, "stegcn", rows_in_order=True).report.split.kind == "time"


def test_unknown_detectors_and_bad_options_are_refused_by_name():
    with pytest.raises(UnsuitableError, match=r"no detector `gcnn`.*stegcn"):
        find_detector("gcnn")
    with pytest.raises(UnsuitableError, match=r"no option `epoch`.*epochs"):
        CATALOG["stegcn"].resolve(changes={"epoch": 3})
    with pytest.raises(UnsuitableError, match=r"`layers`.*less than or equal to 64"):
        CATALOG["stegcn"].resolve(changes={"layers": 1000})


def test_class_names_stay_text_in_the_predictions(tmp_path):
    flows = easy_flows().with_columns(pl.col(LABEL).replace({"Scan": "=1+1", "Flood": "label"}))
    write_predictions_csv(run(flows, "xgboost").predictions, tmp_path / "out.csv")
    written = pl.read_csv(tmp_path / "out.csv")
    assert written.columns == ["row", "label", "predicted", "p_Benign", "p_=1+1", "p_label"]
    assert set(written["label"]) == set(written["predicted"]) == {"Benign", "'=1+1", "label"}


def test_a_file_that_is_no_model_is_refused(tmp_path):
    (tmp_path / "notes.txt").write_text("hello")
    with pytest.raises(BadFileError, match="no model file"):
        Model.load(tmp_path / "notes.txt")
