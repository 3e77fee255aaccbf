import json
from datetime import datetime

import numpy as np
import plotly.graph_objects as go
import pytest

from detectors.catalog import CATALOG
from detectors.evaluation import figures
from detectors.evaluation.scores import Roc
from tests.experiments import finish, queue, run_of
from webapp.experiments.models import Run
from webapp.reports.charts import results
from webapp.reports.charts.colours import GREY, Look, hue_of, looks_for, told_apart
from webapp.reports.charts.drawing import Grid, Series, axis, bars, heatmap, lines
from webapp.reports.charts.own_figures import charts_of
from webapp.reports.comparison import compare

MARKUP = "<b>%{x}</b>"
POINTS = [figures.Series(name=MARKUP, x=[0, 1], y=[1, 0])]
NODES = [figures.Node(name=MARKUP, group=MARKUP, x=at, y=at) for at in range(2)]
OWN_FIGURES = [
    figures.Images(title="", images=[figures.Image(row=MARKUP, column="<b>", pixels=[[0, 1]])]),
    figures.Lines(title="", x_title=MARKUP, y_title=MARKUP, series=POINTS),
    figures.Scatters(title="", panels=[figures.Panel(title="", series=POINTS)]),
    figures.Graph(title="", nodes=NODES, edges=[figures.Edge(source=0, target=1, group=MARKUP)]),
]
CHARTS = [
    bars("", [Series(MARKUP, [MARKUP], [1], Look("0"))], axis(MARKUP), axis()),
    heatmap("", Grid([MARKUP], [MARKUP], [[1]], [[MARKUP]]), MARKUP),
    *(chart for figure in OWN_FIGURES for chart in charts_of(figure, [])),
]


@pytest.fixture
def comparison(dataset):
    experiment = queue(dataset, seeds=[0, 1])
    finish(run_of(experiment, "XGBoost", 0), missed=2)
    finish(run_of(experiment, "XGBoost", 1), missed=6)
    return compare(list(Run.objects.all()))


@pytest.mark.parametrize("chart", CHARTS)
def test_a_chart_is_valid_plotly_in_which_names_stay_text(chart):
    go.Figure(json.loads(chart.json))

    assert "<b>" not in chart.json
    assert "%{x}" not in chart.json
    assert "&lt;b&gt;" in chart.json


def test_times_and_missing_numbers_become_json():
    chart = lines("", [Series("", [datetime(2024, 3, 4)], [float("nan")], Look("0"))], axis(), axis())

    trace = json.loads(chart.json)["data"][0]
    assert (trace["x"], trace["y"]) == (["2024-03-04T00:00:00"], [None])


def test_the_recall_grid_has_supports_and_only_finished_detectors(comparison):
    grid = results.recall_grid(comparison)

    assert (grid.rows, grid.texts) == (["Benign (60)", "Scan (20)"], [["1.000"], ["0.800"]])


def test_a_confusion_grid_sums_the_seeds_and_shades_by_true_class(comparison):
    grid = results.confusion_grid(comparison.rows[0].reports)

    assert grid.texts == [["120", ""], ["8", "32"]]
    assert grid.values == [[1, 0], [0.2, 0.8]]


def test_the_mean_of_a_perfect_and_a_chance_roc_lies_halfway():
    perfect = Roc(false_positive_rate=[0, 0, 1], true_positive_rate=[0, 1, 1], auc=1)
    chance = Roc(false_positive_rate=[0, 1], true_positive_rate=[0, 1], auc=0.5)

    series = results.mean_roc("Both", [perfect, chance], 1000, Look("0"))

    assert (series.name, series.x[0]) == ("Both (AUC 0.7500)", 0.001)
    assert series.y == pytest.approx((1 + np.array(series.x)) / 2, abs=1e-5)


def test_only_controls_and_benign_traffic_are_grey():
    assert all((hue_of(name) == GREY) == (spec.kind == "control") for name, spec in CATALOG.items())
    assert [look.hue for look in looks_for(["Scan", "Benign", "Flood"]).values()] == ["0", GREY, "1"]


def test_series_of_one_hue_differ_in_dash():
    assert [look.dash for look in told_apart(["0", "1", "0"])] == ["solid", "solid", "dash"]
