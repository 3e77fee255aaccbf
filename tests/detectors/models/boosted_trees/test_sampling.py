"""A sample of the training flows keeps what is hard or rare, and weighs as much as the whole."""

import numpy as np
from numpy.testing import assert_allclose

from detectors.models.xgboost.examples import Examples, by_difficulty, evenly
from detectors.training.balance import class_weights
from tests.detectors.models.boosted_trees.fitting import outcome_of
from tests.detectors.tables import easy_flows

LABELS = np.repeat([0, 1], [50_000, 40])
TRAIN = Examples(np.arange(len(LABELS))[:, None], LABELS)
WHOLE = np.bincount(LABELS) * class_weights(LABELS, 0.25)


def test_an_even_sample_gives_each_class_its_whole_weight():
    sample = evenly(TRAIN, 0.25, 500, np.random.default_rng(0))
    assert np.bincount(sample.labels).tolist() == [460, 40]
    assert_allclose(np.bincount(sample.labels, sample.weights), WHOLE)


def test_hard_flows_and_small_classes_stay_while_easy_flows_are_thinned():
    errors = np.where(np.arange(len(LABELS)) < 300, 0.1, 1e-6)
    sample = by_difficulty(TRAIN, 0.25, errors, 2000, np.random.default_rng(0))
    assert {*range(300), *range(50_000, 50_040)} <= set(sample.inputs[:, 0])
    assert 2100 < len(sample.labels) < 2600
    assert_allclose(np.bincount(sample.labels, sample.weights), WHOLE, rtol=0.07)


def test_a_run_that_thinned_its_flows_still_learns_and_says_so():
    report = outcome_of("xgboost", easy_flows(3000), easy_flows=100).report
    assert report.metrics.accuracy > 0.98
    assert "easy flows of large classes" in report.notes[0]
