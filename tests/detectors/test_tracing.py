import io

import numpy as np
import polars as pl
import pytest
import torch

from detectors.catalog import CATALOG
from detectors.errors import UnsuitableError
from detectors.evaluation.trace import Trace
from detectors.flows.columns import SOURCE
from detectors.pipeline import prepare
from detectors.protocol.options import Protocol
from detectors.protocol.plan import plan_for
from detectors.tracing import trace_flow
from detectors.trained import Model
from tests.detectors.tables import easy_flows, table_of
from tests.detectors.windows import brief_run

_ROW = pl.int_range(pl.len())
# Reversed, so that a flow's row is not its place in time. Row 0 is the latest flow, and its host's only one.
FLOWS = (
    easy_flows(300)
    .reverse()
    .with_columns(
        pl.when(_ROW == 0).then(pl.lit("10.9.9.9")).otherwise(SOURCE).alias(SOURCE),
        pl.when(_ROW % 5 != 0).then("duration"),
        pl.col("noise").alias("^.*$ noise"),
        constant=pl.lit(4.0),
    )
)
TABLE = table_of(FLOWS)
PLAN = plan_for(TABLE, Protocol())


def run(**changes):
    outcome = brief_run("cw-rnn", FLOWS, epochs=3, steps_per_epoch=10, **changes)
    return Model.load(io.BytesIO(outcome.model_file)), outcome.predictions


@pytest.fixture(scope="module")
def model():
    return run()[0]


@pytest.mark.parametrize("changes", [{}, {"attention": False, "loss": "eqlv2"}, {"window": 1}])
def test_every_division_adds_up_to_the_verdict_that_the_run_gave(changes):
    model, predictions = run(**changes)
    for prediction in predictions.gather_every(25).to_dicts():
        trace = trace_flow(model, TABLE, PLAN, prediction["row"])
        assert (trace.label, trace.predicted) == (prediction["label"], prediction["predicted"])
        assert trace.probability == pytest.approx(prediction[f"p_{trace.predicted}"], abs=1e-5)
        assert 1 / (1 + np.exp(-trace.log_odds)) == pytest.approx(trace.probability)
        for shares in (trace.features, trace.steps, trace.modules):
            total = sum(share.contribution for share in shares)
            assert total == pytest.approx(trace.log_odds - trace.neutral_log_odds, abs=1e-3)
            assert sum(share.share for share in shares) == pytest.approx(1)


def test_the_steps_are_the_flows_of_the_window_with_their_own_values(model):
    trace = trace_flow(model, TABLE, PLAN, 5)
    of_host = np.flatnonzero(FLOWS[SOURCE] == FLOWS[SOURCE][5])
    assert [step.row for step in trace.steps] == of_host[of_host >= 5][:16][::-1].tolist()
    assert [step.name for step in trace.steps[-2:]] == ["1 before", "This flow"]
    names = [feature.name for feature in trace.features]
    assert sorted(names) == sorted(TABLE.manifest.features)
    for step in trace.steps:
        flow = FLOWS.row(step.row, named=True)
        assert step.values == [flow[name] for name in names]
        assert step.source == flow[SOURCE]
    assert Trace.model_validate_json(trace.model_dump_json()) == trace


def test_a_hosts_first_flow_has_one_step(model):
    (step,) = trace_flow(model, TABLE, PLAN, 0).steps
    assert (step.row, step.share, step.attention) == (0, 1, 1)


def test_only_the_feature_and_the_module_that_a_model_uses_get_a_share():
    model, _ = run()
    network, used = model.detector.network, model.card.encoder.numeric_names.index("packets")
    with torch.no_grad():
        network.projection[0].weight *= torch.arange(network.input.width) == used
        network.classifier.weight[:, model.detector.options.width :] = 0
    trace = trace_flow(model, TABLE, PLAN, 5)
    assert (trace.features[0].name, trace.features[0].share) == ("packets", 1)
    assert [module.share for module in trace.modules] == [1, 0, 0, 0]


@pytest.mark.parametrize("row", [-300, 299, 300, 10**30])
def test_a_row_that_is_no_test_flow_is_refused(model, row):
    with pytest.raises(UnsuitableError, match="not one of this run's test flows"):
        trace_flow(model, TABLE, PLAN, row)


def test_another_detector_is_refused():
    model, _ = prepare(TABLE, PLAN, CATALOG["gru"], CATALOG["gru"].resolve(), 0, "cpu")
    with pytest.raises(UnsuitableError, match="gru cannot be traced"):
        trace_flow(model, TABLE, PLAN, 0)
