"""The flows that trees learn from, and samples of them that weigh as much as the whole."""

from dataclasses import dataclass

import numpy as np

from detectors.arrays import Floats, Integers
from detectors.training.balance import class_weights, even_sample

DOUBT = 0.02
"""A flow is hard if this much of its probability goes to wrong classes."""


@dataclass(frozen=True)
class Examples:
    inputs: Floats
    """The flow's own numbers, then its categories, then any context."""
    labels: Integers


@dataclass(frozen=True)
class Sample(Examples):
    weights: Floats


def evenly(train: Examples, balance: float, count: int, random: np.random.Generator) -> Sample:
    """Up to `count` flows, with small classes whole."""
    drawn = even_sample(train.labels, count, random)
    labels = train.labels[drawn]
    return _weighted(train, balance, drawn, np.bincount(labels)[labels] / np.bincount(train.labels)[labels])


def by_difficulty(
    train: Examples, balance: float, errors: Floats, easy_flows: int, random: np.random.Generator
) -> Sample:
    """Every hard flow, and about `easy_flows` of each class's others: more of those that are nearly hard."""
    least = easy_flows / np.bincount(train.labels)[train.labels]
    chances = np.minimum(np.maximum(errors / DOUBT, least), 1)
    drawn = np.flatnonzero(random.random(len(chances)) < chances)
    return _weighted(train, balance, drawn, chances[drawn])


def _weighted(train: Examples, balance: float, drawn: Integers, chances: Floats) -> Sample:
    labels = train.labels[drawn]
    return Sample(train.inputs[drawn], labels, class_weights(train.labels, balance)[labels] / chances)
