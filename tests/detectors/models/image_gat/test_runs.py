"""Whole runs of image-gat: what it forecasts, what it shows, and data that lacks what it would use."""

import numpy as np
import polars as pl
import pytest

from detectors.catalog import find_detector
from detectors.flows.columns import SOURCE, TIME
from detectors.models.detector import Shape
from detectors.models.image_gat.tasks import forecast_tasks
from detectors.pipeline import run_detector
from detectors.protocol.options import Protocol
from detectors.protocol.plan import plan_for
from tests.detectors.tables import easy_flows, table_of

SPEC = find_detector("image-gat")
FLOWS = easy_flows(400)


def run(flows, protocol=None, **changes):
    table = table_of(flows)
    options = SPEC.resolve(changes={"epochs": 1, "steps_per_epoch": 2, "batch_size": 32} | changes)
    report = run_detector(table, plan_for(table, protocol or Protocol()), SPEC, options, device="cpu").report
    return report, {figure.title: figure for figure in report.figures}


def test_the_forecast_learns_an_alternation_that_repeating_the_last_flow_always_misses():
    flows = FLOWS.with_columns(pl.lit("one host").alias(SOURCE), protocol=np.resize(["tcp", "udp"], 400))
    report, figures = run(flows, epochs=5, steps_per_epoch=10, forecast_weight=1, window=3)
    protocol, state, size = figures["Protocol forecast"].rows
    assert protocol == ["Protocol", "protocol", "accuracy", 1, 0]
    assert report.own_metrics["Protocol forecast accuracy"] == 1
    repeats = (flows["state"] == flows["state"].shift()).tail(80).mean()
    assert state[4] == pytest.approx(repeats)
    assert size[:3] == ["Size", "src_bytes", "error"]


def test_the_run_shows_each_features_fate_and_each_classs_images_and_histograms():
    flows = FLOWS.with_columns(constant=1.0, twin=pl.col("src_bytes") * 2)
    report, figures = run(flows, least_features=1)
    fates = {row[0]: (row[1], row[-1]) for row in figures["Features kept and dropped"].rows}
    assert fates["constant"] == ("Dropped", "Below the relevance threshold")
    assert fates["twin"][0] == "Dropped"
    assert fates["twin"][1].removeprefix("Redundant with ") in {n for n in fates if fates[n][0] == "Kept"}

    images = figures["Images by class"].images
    assert [image.row for image in images] == np.repeat(report.classes, 4).tolist()
    assert all(0 <= np.min(image.pixels) <= np.max(image.pixels) <= 1 for image in images)
    before, after = (figures[f"Grey levels {stage} enhancement"].series for stage in ("before", "after"))
    assert [sum(series.y) for series in before + after] == pytest.approx([1] * 6)
    assert before != after


def test_a_window_of_one_needs_no_times_and_has_no_forecast_or_mutation():
    _, figures = run(FLOWS.drop(TIME, SOURCE), window=1)
    assert "Protocol forecast" not in figures
    mutations = [image.pixels for image in figures["Images by class"].images if "mutation" in image.column]
    assert np.max(mutations) == 0


def test_excluded_columns_are_not_forecast():
    report, figures = run(FLOWS, Protocol(exclude=["protocol", "state", "src_bytes"]))
    assert "Protocol forecast" not in figures
    assert any("nothing to forecast" in note for note in report.notes)


def test_categories_alone_give_blank_images_and_a_note():
    report, figures = run(FLOWS.drop(table_of(FLOWS).manifest.numeric))
    assert [row[0] for row in figures["Protocol forecast"].rows] == ["Protocol", "State"]
    assert any("images are blank" in note for note in report.notes)


@pytest.mark.parametrize(
    ("numeric", "categorical", "expected"),
    [
        (["SrcBytes", "TotBytes"], ["Dir", "State", "Proto"], ["Proto", "State", "TotBytes"]),
        (["Total Length of Fwd Packets"], ["Protocol"], ["Protocol", "Total Length of Fwd Packets"]),
        (["orig_ip_bytes"], ["conn_state", "proto"], ["proto", "conn_state", "orig_ip_bytes"]),
        (["@duration", "@source_bytes"], ["@protocol"], ["@protocol", "@source_bytes"]),
        (["ct_state_ttl", "bytes is missing"], ["app_proto"], []),
    ],
)
def test_the_tasks_are_found_under_each_formats_names(numeric, categorical, expected):
    shape = Shape(numeric, dict.fromkeys(categorical, 3), [], [])
    assert [task.feature for task in forecast_tasks(shape)] == expected
