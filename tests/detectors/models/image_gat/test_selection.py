"""FCBF-MIC, on features whose part is known."""

import numpy as np
import pytest

from detectors.models.image_gat.selection import Selection
from detectors.models.image_gat.spec import ImageGatOptions

RANDOM = np.random.default_rng(0)
LABELS = np.arange(2000) % 2
STRONG, WEAK, NOISE = RANDOM.normal(size=(3, 2000)) + np.array([[2], [1.2], [0]]) * LABELS
FEATURES = {
    "constant": np.ones(2000),
    "weak": WEAK,
    "strong": STRONG,
    "copy": np.exp(STRONG),
    "noise": NOISE,
}
NAMES = list(FEATURES)


def select(**changes):
    options = ImageGatOptions(**{"relevance_threshold": 0.03, "least_features": 1} | changes)
    return Selection.fit(np.column_stack([*FEATURES.values()]), LABELS, options)


def fates(selection):
    return {NAMES[choice.column]: choice.fate for choice in selection.choices}


def pixels(selection):
    return [NAMES[choice.column] for choice in selection.pixels]


def test_it_drops_what_is_irrelevant_and_then_what_is_redundant():
    selection = select()
    assert pixels(selection) == ["strong", "weak"]
    assert fates(selection).items() >= {("constant", "irrelevant"), ("noise", "irrelevant")}
    copy = selection.choices[1]
    assert (NAMES[copy.column], copy.fate, NAMES[copy.blanket]) == ("copy", "redundant", "strong")


def test_symmetrical_uncertainty_follows_equation_one():
    strong = select().choices[0]
    finest_axis = int(2000**0.6) // 2
    assert strong.uncertainty == pytest.approx(2 * strong.relevance / (np.log2(finest_axis) + 1), rel=1e-3)


def test_mic_alone_keeps_the_copy():
    assert pixels(select(selection="mic")) == ["strong", "copy", "weak"]


def test_too_few_features_are_made_up_with_redundant_ones_but_never_irrelevant_ones():
    selection = select(least_features=5)
    assert pixels(selection) == ["strong", "weak", "copy"]
    assert fates(selection)["copy"] == "restored"


@pytest.mark.parametrize("method", ["fcbf-mic", "mic"])
def test_the_most_features_is_a_firm_limit(method):
    selection = select(selection=method, most_features=1, least_features=5)
    assert pixels(selection) == ["strong"]
    assert fates(selection)["weak"] == "surplus"
