"""Predictions are made from plain arrays. They must be those of the estimator that the arrays came from."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import CategoricalNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from detectors.models.classical.knn import LEAST_DISTANCE
from detectors.models.classical.naive_bayes import SMOOTHING
from detectors.models.classical.svm import SupportVectors
from tests.detectors.models.classical.fitting import as_flows, clouds, fitted


@pytest.fixture(params=[(90, 40), (90, 40, 30, 20)], ids=["two classes", "four classes"])
def train(request):
    return clouds(*request.param)


NEW = clouds(30, 30, 30, 30, seed=1)


def inputs(flows):
    return flows.numeric(flows.judged)


def test_logistic_regression(train):
    reference = LogisticRegression(C=3, tol=1e-8).fit(inputs(train), train.labels)
    ours = fitted("logistic-regression", train, c=[3], balance=[0])
    assert_allclose(ours.predict(NEW), reference.predict_proba(inputs(NEW)), atol=5e-3)


def test_naive_bayes_with_a_bin_for_each_value(train):
    def codes(flows):
        return np.digitize(inputs(flows), [-0.5, 0.5])

    ours = fitted("naive-bayes", as_flows(codes(train), train.labels), bins=[32]).fitted
    reference = CategoricalNB(alpha=SMOOTHING, min_categories=63).fit(codes(train), train.labels)
    assert_allclose(ours.scores(np.float32(codes(NEW))), reference.predict_joint_log_proba(codes(NEW)))


def test_decision_tree_apart_from_its_smoothing(train):
    reference = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=10, random_state=0)
    expected = reference.fit(inputs(train), train.labels).predict_proba(inputs(NEW))
    assert_allclose(
        fitted("decision-tree", train, leaf_size=[10], balance=[0]).predict(NEW), expected, atol=0.01
    )


def test_random_forest_apart_from_its_smoothing(train):
    reference = RandomForestClassifier(
        7, criterion="entropy", min_samples_leaf=10, max_features=0.7, random_state=0
    )
    ours = fitted("random-forest", train, trees=7, leaf_size=[10], feature_share=0.7, balance=[0])
    expected = reference.fit(inputs(train), train.labels).predict_proba(inputs(NEW))
    assert_allclose(ours.predict(NEW), expected, atol=0.01)


def test_adaboost(train):
    tree = DecisionTreeClassifier(max_depth=2, max_features=0.7)
    reference = AdaBoostClassifier(tree, n_estimators=12, learning_rate=0.5, random_state=0)
    ours = fitted("adaboost", train, rounds=12, depth=[2], feature_share=0.7, learning_rate=0.5).fitted
    expected = reference.fit(inputs(train), train.labels).predict(inputs(NEW))
    assert_array_equal(ours.scores(inputs(NEW)).argmax(axis=1), expected)


def test_knn_apart_from_its_smoothing(train):
    reference = KNeighborsClassifier(5, weights=lambda distances: 1 / (distances + LEAST_DISTANCE))
    shares = reference.fit(inputs(train), train.labels).predict_proba(inputs(NEW))
    expected = (shares + 0.1 * np.bincount(train.labels) / len(train)) / 1.1
    assert_allclose(fitted("knn", train, neighbours=[5], balance=[0]).predict(NEW), expected, atol=1e-5)


def test_svm_margins(train):
    reference = SVC(C=5, gamma=0.4, decision_function_shape="ovo").fit(inputs(train), train.labels)
    first, second = np.triu_indices(len(reference.classes_), 1)
    margins = SupportVectors.of(reference).margins(np.float64(inputs(NEW)))[:, first, second]
    expected = reference.decision_function(inputs(NEW))
    assert_allclose(margins, expected if expected.ndim == 2 else -expected[:, None], atol=1e-8)
