"""Gives rare classes more of a say, by weight or by being drawn more often."""

import numpy as np

from detectors.arrays import Floats, Integers


def class_weights(labels: Integers, balance: float) -> Floats:
    """A weight per class, averaging 1 over the flows. At a balance of 1, all classes weigh the same."""
    counts = np.bincount(labels)
    weights = np.maximum(counts, 1) ** -float(balance)
    return weights * counts.sum() / (weights @ counts)


def draw(labels: Integers, balance: float, count: int, random: np.random.Generator) -> Integers:
    """Positions in `labels`, shuffled. No flow is repeated until its class has run out."""
    shares = np.bincount(labels) * class_weights(labels, balance) / len(labels)
    drawn = []
    for label, wanted in enumerate(random.multinomial(count, shares / shares.sum())):
        members = np.flatnonzero(labels == label)
        drawn.append(np.resize(random.choice(members, min(wanted, len(members)), replace=False), wanted))
    return random.permutation(np.concatenate(drawn))


def even_sample(labels: Integers, count: int, random: np.random.Generator) -> Integers:
    """Up to `count` positions in `labels`, ascending. Small classes stay whole; large ones share the rest."""
    sizes = np.bincount(labels)
    drawn = []
    for place, label in enumerate(np.argsort(sizes, kind="stable")):
        wanted = min(sizes[label], count // (len(sizes) - place))
        drawn.append(random.choice(np.flatnonzero(labels == label), wanted, replace=False))
        count -= wanted
    return np.sort(np.concatenate(drawn))
