"""Fits a classical baseline to arrays."""

import pkgutil

import numpy as np
import polars as pl

from detectors.catalog import find_detector
from detectors.models.detector import Shape
from detectors.protocol.encoding import Features
from detectors.protocol.flows import Flows
from detectors.training.monitor import Monitor


def as_flows(numeric, labels=None, categories=None):
    everyone = np.arange(len(numeric))
    categories = np.empty((len(numeric), 0), np.uint8) if categories is None else categories
    return Flows(pl.DataFrame(), everyone, everyone, Features(np.float32(numeric), categories), labels)


def clouds(*counts, seed=0, apart=2):
    """A unit Gaussian for each class, in a row along the first of three features."""
    labels = np.repeat(np.arange(len(counts)), counts)
    numeric = np.random.default_rng(seed).normal(size=(len(labels), 3))
    numeric[:, 0] += apart * labels
    return as_flows(numeric, labels)


def fitted(name, train, validation=None, category_sizes=None, **options):
    spec = find_detector(name)
    shape = Shape([], category_sizes or {}, [str(label) for label in np.unique(train.labels)], ["0"])
    detector = pkgutil.resolve_name(spec.implementation)(spec.resolve(changes=options), shape, 0, "cpu")
    detector.fit(train, validation or train, Monitor())
    return detector
