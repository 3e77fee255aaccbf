import pytest

from detectors.evaluation.scores import Metrics
from tests.experiments import finish, queue
from webapp.reports.charts.tradeoffs import sweep_charts

GRID = {"rounds": [100, 1], "learning_rate": [0.1, 0.2]}
VALIDATION_AND_MISSED = {(100, 0.1): (0.9, 8), (100, 0.2): (0.8, 0), (1, 0.1): (0.5, 2), (1, 0.2): (0.6, 4)}


@pytest.fixture
def sweep(dataset):
    experiment = queue(dataset, variants=[{"detector": "xgboost", "grid": GRID}])
    for run in experiment.requested_runs:
        score, missed = VALIDATION_AND_MISSED[tuple(run.variant.point[option] for option in GRID)]
        finish(run, missed, validation_metrics=Metrics(**dict.fromkeys(Metrics.model_fields, score)))
    return experiment


def test_a_sweep_is_ranked_by_its_validation_scores(sweep, comparison_of):
    comparison = comparison_of(sweep)

    assert [row.mean("validation_macro_f1") for row in comparison.ranked] == [0.9, 0.8, 0.6, 0.5]
    assert comparison.rows[0].point == {"rounds": 100, "learning_rate": 0.1}
    assert comparison.verdict.sentence.startswith(f"{comparison.rows[0].name} leads on the validation flows")


def test_a_plot_has_the_other_options_at_their_best_on_validation(sweep, comparison_of):
    charts = {chart.title: chart for chart in sweep_charts(comparison_of(sweep), "accuracy")}

    chart = charts["Accuracy against rounds"]
    validation, test = chart.traces
    assert (len(charts), chart.layout["xaxis"]["type"]) == (2, "log")
    assert (validation["x"], validation["y"], test["y"]) == ([1, 100], [0.6, 0.9], [0.95, 0.9])


def test_only_its_best_on_validation_enters_the_leaderboard(sweep, api):
    [board] = api.get(f"/api/v1/datasets/{sweep.dataset_id}/leaderboard/").json()["leaderboards"]

    assert [row["point"] for row in board["rows"]] == [{"rounds": 100, "learning_rate": 0.1}]


def test_no_point_is_marked_best_for_its_test_score(sweep, comparison_of):
    rows = comparison_of(sweep).ranked
    assert [row.name for row in rows if "macro_f1" in row.best] == []
    assert [row.name for row in rows if "validation_macro_f1" in row.best] == [rows[0].name]
