import polars as pl
import pytest

from detectors.catalog import CATALOG
from detectors.errors import UnsuitableError
from detectors.flows.columns import LABEL
from detectors.pipeline import run_detector
from detectors.protocol.options import Protocol
from detectors.protocol.plan import plan_for
from detectors.trained import Model, ModelCard
from tests.detectors.tables import easy_flows, table_of

OTHER = easy_flows(seed=1)
BARELY = {"epochs": 1, "steps_per_epoch": 1, "learning_rate": 1e-6}


def run(flows, parent, hold_out=None, **changes):
    table, spec = table_of(flows), CATALOG["mlp"]
    options = spec.resolve(changes=BARELY | changes)
    return run_detector(
        table, plan_for(table, Protocol(hold_out=hold_out)), spec, options, device="cpu", parent=parent
    )


def test_a_child_starts_from_what_its_parent_learned(model_file, tmp_path):
    child = run(OTHER, Model.load(model_file))
    assert child.report.metrics.macro_f1 > 0.95 > run(OTHER, None).report.metrics.macro_f1
    (tmp_path / "child").write_bytes(child.model_file)
    card, parent = ModelCard.read(tmp_path / "child"), ModelCard.read(model_file)
    assert card.encoder == parent.encoder
    assert card.trained_on == [*parent.trained_on, *table_of(OTHER).manifest.digests]


def test_the_new_dataset_may_lack_a_class(model_file):
    child = run(OTHER.filter(pl.col(LABEL) != "Scan"), Model.load(model_file), loss="weighted-cross-entropy")
    assert child.report.classes == ["Benign", "Flood", "Scan"]
    assert child.report.metrics.macro_f1 > 0.95


@pytest.mark.parametrize(
    ("flows", "changes", "message"),
    [
        (easy_flows(3000), {}, "already learned from this dataset"),
        (OTHER, {"scaling": "standard"}, "scaling cannot change"),
        (OTHER, {"hold_out": "Scan"}, "may have learned it already"),
        (OTHER.drop("noise"), {}, "lacks the features noise"),
        (OTHER.with_columns(pl.col(LABEL).replace("Scan", "Worm")), {}, "no output for Worm"),
    ],
)
def test_what_does_not_fit_the_parent_is_refused(model_file, flows, changes, message):
    with pytest.raises(UnsuitableError, match=message):
        run(flows, Model.load(model_file), **changes)
