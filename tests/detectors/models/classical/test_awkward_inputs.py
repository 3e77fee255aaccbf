from dataclasses import replace

import numpy as np
import pytest

from detectors.catalog import CATALOG
from detectors.errors import BadFileError, TrainingError
from tests.detectors.models.classical.fitting import as_flows, clouds, fitted

NAMES = [name for name, spec in CATALOG.items() if ".classical." in spec.implementation]


@pytest.mark.parametrize("name", NAMES)
def test_a_category_between_two_others_can_mark_a_class(name):
    codes = np.tile(np.uint8([1, 2, 3]), 30)[:, None]
    flows = as_flows(np.empty((90, 0)), (codes[:, 0] == 2).astype(int), codes)
    detector = fitted(name, flows, category_sizes={"state": 4})
    assert detector.predict(flows).argmax(axis=1).tolist() == flows.labels.tolist()


@pytest.mark.parametrize("name", NAMES)
def test_flows_that_are_all_alike_get_the_commonest_class(name):
    flows = as_flows(np.ones((5, 2)), np.array([0, 1, 1, 1, 1]))
    assert fitted(name, flows).predict(flows).argmax(axis=1).tolist() == [1] * 5


@pytest.mark.parametrize("name", ["naive-bayes", "decision-tree", "random-forest", "adaboost"])
def test_a_missing_value_is_not_taken_for_a_number(name):
    flows = as_flows(np.tile([-1e30, 0, np.nan], 20)[:, None], np.tile([0, 0, 1], 20))
    assert fitted(name, flows).predict(flows).argmax(axis=1).tolist() == flows.labels.tolist()


def test_repeats_of_a_flow_are_one_neighbour_that_votes_with_all_their_labels():
    flows = as_flows([[0]] * 9 + [[5]], np.array([0, 0, 1, 1, 1, 1, 1, 0, 1, 0]))
    probabilities = fitted("knn", flows, neighbours=[1], balance=[0]).predict(as_flows([[1]]))
    assert probabilities[0, 1] == pytest.approx(6 / 9, abs=0.01)


def test_adaboost_says_so_when_no_tree_beats_chance():
    with pytest.raises(TrainingError, match="no better than chance"):
        fitted("adaboost", as_flows(np.ones((4, 2)), np.array([0, 1, 0, 1])))


@pytest.mark.parametrize(("field", "value"), [("left_child", 0), ("right_child", 10**6), ("feature", 3)])
def test_a_tree_that_points_outside_itself_is_refused(field, value):
    flows = clouds(20, 20)
    forest = fitted("decision-tree", flows).fitted
    damaged = getattr(forest, field).copy()
    damaged[0] = value
    with pytest.raises(BadFileError, match="damaged"):
        replace(forest, **{field: damaged}).scores(flows.numeric(flows.judged))
