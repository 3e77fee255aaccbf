"""The MIC estimator, on relations whose answer is known."""

import numpy as np
import pytest
from sklearn.metrics import mutual_info_score

from detectors.models.image_gat.mic import MicEstimator

RANDOM = np.random.default_rng(0)
X = RANDOM.uniform(size=4000)
NOISE = RANDOM.normal(size=4000)


def mic(x, y):
    return MicEstimator(np.column_stack([x, y])).with_feature(0, np.array([1]))[0]


@pytest.mark.parametrize(
    ("y", "least"),
    [(3 - 2 * X, 0.999), (np.exp(20 * X), 0.999), ((X - 0.3) ** 2, 0.97), (np.sin(8 * np.pi * X), 0.9)],
    ids=["line", "exponential", "parabola", "sine"],
)
def test_a_noiseless_function_scores_near_one_whichever_way_round(y, least):
    assert least < mic(X, y) <= 1
    assert mic(y, X) == pytest.approx(mic(X, y))


def test_independent_features_score_near_zero():
    assert mic(X, NOISE) < 0.04


def test_more_noise_gives_a_lower_score():
    scores = [mic(X, X + level * NOISE) for level in (0.01, 0.1, 0.3, 1)]
    assert np.all(np.diff(scores) < -0.1)


def test_equal_values_are_never_told_apart_by_their_place_in_the_sample():
    assert mic(np.sort(X), np.zeros(4000)) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("share", [0.1, 0.9])
def test_a_sparse_flag_shares_all_its_entropy_with_its_copy(share):
    flag = np.arange(4000) < share * 4000
    assert mic(flag, flag) == pytest.approx(-0.1 * np.log2(0.1) - 0.9 * np.log2(0.9))


def test_it_equals_a_plain_search_over_its_grids():
    x, y = X[:60], X[:60] + 0.3 * NOISE[:60]
    cells = int(60**0.6)

    def cut(values, count):
        return ((values.argsort().argsort() + 0.5) / 60 * count).astype(int)

    grids = {(side, cells // side) for side in (2, 3)} | {(cells // side, side) for side in (2, 3)}
    best = max(mutual_info_score(cut(x, a), cut(y, b)) / np.log(min(a, b)) for a, b in grids)
    assert mic(x, y) == pytest.approx(best)


def test_relevance_does_not_depend_on_how_classes_are_numbered():
    estimator = MicEstimator(np.column_stack([X, NOISE]))
    labels = (X.argsort().argsort() * 4) // 4000
    telling, noise = estimator.with_classes(labels)
    assert telling == pytest.approx(1)
    assert noise < 0.03
    assert estimator.with_classes(np.array([7, 0, 9, 3])[labels]) == pytest.approx([telling, noise])
