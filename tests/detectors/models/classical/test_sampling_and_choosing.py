import numpy as np
import pytest

from detectors.training.monitor import Monitor
from tests.detectors.models.classical.fitting import clouds, fitted

TRAIN, VALIDATION, NEW = (clouds(9500, 500, seed=seed) for seed in range(3))


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("logistic-regression", {}),
        ("naive-bayes", {"bins": [8]}),
        ("decision-tree", {"leaf_size": [50]}),
        ("adaboost", {"rounds": 20, "depth": [1], "feature_share": 1}),
        ("knn", {"neighbours": [50]}),
        ("svm", {"c": 1, "gamma": [0.1]}),
        ("k-means", {"clusters": [24]}),
    ],
)
def test_a_model_of_an_even_sample_still_expects_the_real_share_of_attacks(name, options):
    detector = fitted(name, TRAIN, VALIDATION, most_flows=1000, balance=[0], **options)
    assert detector.sampled.tolist() == [500, 500]
    assert detector.predict(NEW)[:, 1].mean() == pytest.approx(0.05, abs=0.02)


def test_only_a_model_of_a_sample_says_that_it_is_one():
    def notes(most_flows):
        detector = fitted("logistic-regression", TRAIN, most_flows=most_flows)
        return detector.insights(VALIDATION, NEW, Monitor()).notes

    assert "a sample of 2,000 of the 10,000 training flows, with at most 1,500 of any class" in notes(2000)[0]
    assert notes(10_000) == []


def test_balance_multiplies_the_odds_of_a_rare_class():
    def odds(balance):
        probabilities = fitted("logistic-regression", TRAIN, c=[1], balance=[balance]).predict(NEW)
        return probabilities[:, 1] / probabilities[:, 0]

    assert np.allclose(odds(1) / odds(0), 9500 / 500)


@pytest.mark.parametrize("sizes", [[1, 64], [64, 1]])
def test_validation_flows_choose_the_setting_and_the_run_shows_it(sizes):
    train, validation = clouds(1000, 1000), clouds(1000, 1000, seed=1)
    detector = fitted("knn", train, validation, neighbours=sizes, balance=[0])
    tried = detector.insights(validation, NEW, Monitor()).figures[0]
    assert {row[0]: row[-1] for row in tried.rows} == {1: "", 64: "yes"}
    assert np.array_equal(
        detector.predict(NEW), fitted("knn", train, neighbours=[64], balance=[0]).predict(NEW)
    )
