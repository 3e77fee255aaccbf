"""Tiny streams of flows, and a way to see which of them a verdict depends on."""

import pkgutil
from dataclasses import replace

import numpy as np

from detectors.catalog import find_detector
from detectors.flows.columns import DESTINATION, SOURCE, TIME
from detectors.models.detector import Shape
from detectors.protocol.encoding import Features
from tests.detectors.tables import at, flows_of

SHAPE = Shape(["size", "duration"], {"protocol": 3}, ["Benign", "Attack"], ["Benign"])


def stream(*flows):
    """Each flow is (seconds, "ab"), from host a to host b. Its features are random."""
    seconds, pairs = zip(*flows, strict=True)
    sources, destinations = zip(*pairs, strict=True)
    random = np.random.default_rng(0)
    features = Features(
        random.normal(size=(len(flows), 2)).astype("f"), random.integers(3, size=(len(flows), 1))
    )
    keys = {TIME: at(seconds), SOURCE: sources, DESTINATION: destinations}
    return replace(flows_of(keys), _features=features)


def untrained(name, **options):
    spec = find_detector(name)
    detector = pkgutil.resolve_name(spec.implementation)(spec.resolve(changes=options), SHAPE, 0, "cpu")
    detector.network.eval()
    return detector


def influences(detector, flows, target):
    """The positions of the flows whose features change the verdict on the one at `target`."""
    before = detector.predict(flows)[target]
    found = []
    for position in range(len(flows)):
        numeric = flows._features.numeric.copy()
        numeric[position] += 10
        after = detector.predict(replace(flows, _features=replace(flows._features, numeric=numeric)))[target]
        if abs(after - before).max() > 1e-6:
            found.append(position)
    return found
