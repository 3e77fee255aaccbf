import pytest

from tests.experiments import QUICK_XGBOOST, queue


@pytest.fixture
def boards(api, dataset):
    return lambda: api.get(f"/api/v1/datasets/{dataset.pk}/leaderboard/").json()["leaderboards"]


def test_a_seed_that_was_run_twice_counts_once(boards, dataset, finish_seeds):
    finish_seeds(queue(dataset, seeds=[0, 1]), "XGBoost", [0, 20])
    finish_seeds(queue(dataset, variants=[QUICK_XGBOOST | {"name": "Again"}], seeds=[1, 2]), "Again", [4, 8])

    [row] = boards()[0]["rows"]

    assert [run["seed"] for run in row["runs"]] == [0, 1, 2]
    assert row["metrics"]["miss_rate"]["mean"] == pytest.approx(0.2)


def test_other_features_make_another_row_and_another_split_another_board(boards, dataset, finish_seeds):
    for protocol in [{"split": "random"}, {}, {"exclude": ["gap"]}]:
        finish_seeds(queue(dataset, protocol=protocol), "XGBoost", [0])

    honest, optimistic = boards()

    assert (honest["split"]["kind"], optimistic["split"]["kind"]) == ("time", "random")
    assert len({row["name"] for row in honest["rows"]}) == 2


def test_archived_experiments_are_left_out(boards, dataset, finish_seeds, pages):
    experiment = queue(dataset)
    finish_seeds(experiment, "XGBoost", [0])
    experiment.archived = True
    experiment.save()

    assert boards() == []
    assert "No results yet" in pages.get(f"/datasets/{dataset.pk}/leaderboard/").text
