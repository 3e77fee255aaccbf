"""Divides a sequence of flows, or of groups of flows, into training, validation and test."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from detectors.arrays import Integers


class Part(IntEnum):
    TRAIN = 0
    VALIDATION = 1
    TEST = 2
    CONTEXT = 3
    """Never learned from or judged, but seen around test flows, as a deployed detector would see it."""
    REMOVED = 4


class Shares(NamedTuple):
    validation: float
    test: float


def cut(sizes: Integers, shares: Shares) -> Integers:
    """The part of each unit, keeping their order: training first, test last.

    Every part gets a unit if there are enough. If not, training comes first, then the test.
    """
    count = len(sizes)
    middles = (np.cumsum(sizes) - sizes / 2) / sizes.sum()
    validation_start, test_start = np.searchsorted(middles, [1 - sum(shares), 1 - shares.test])
    if shares.test:
        test_start = max(min(max(test_start, 2), count - 1), 1)
    validation_start = max(min(validation_start, test_start - 1), 1)
    parts = np.full(count, Part.TRAIN, np.int8)
    parts[validation_start:test_start] = Part.VALIDATION
    parts[test_start:] = Part.TEST
    return parts


def cut_each(strata: Integers, sizes: Integers, order: Integers, shares: Shares) -> Integers:
    """Cuts every stratum on its own, with its units taken in `order`."""
    by_stratum = order[np.argsort(strata[order], kind="stable")]
    parts = np.empty(len(strata), np.int8)
    for members in np.split(by_stratum, np.flatnonzero(np.diff(strata[by_stratum])) + 1):
        parts[members] = cut(sizes[members], shares)
    return parts


def cut_groups(groups: Integers, labels: Integers, shares: Shares, draw: int = 0) -> Integers:
    """The part of each flow, when groups stay whole and are dealt at random.

    A group counts towards its rarest label, so that the rare ones reach every part.
    """
    # Numbered by first appearance, so that the split does not depend on how groups were named or hashed.
    _, first, group_of_flow = np.unique(groups, return_index=True, return_inverse=True)
    group_of_flow = np.argsort(np.argsort(first))[group_of_flow]
    rarity = np.argsort(np.argsort(np.bincount(labels), kind="stable"))[labels]
    strata = np.full(len(first), rarity.max())
    np.minimum.at(strata, group_of_flow, rarity)
    sizes = np.bincount(group_of_flow[rarity == strata[group_of_flow]])
    return cut_each(strata, sizes, shuffled(len(first), draw), shares)[group_of_flow]


def shuffled(count: int, draw: int = 0) -> Integers:
    # RandomState's stream is frozen, which a Generator's is not: a split must outlive NumPy upgrades.
    return np.random.RandomState(draw).permutation(count)
