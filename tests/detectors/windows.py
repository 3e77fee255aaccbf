"""Streams, batches and short runs for the tests of detectors that read windows."""

from dataclasses import replace

import numpy as np
import polars as pl
import torch
from torch.nn import functional

from detectors.catalog import CATALOG
from detectors.context.windows import PADDING
from detectors.flows.columns import SOURCE, TIME
from detectors.models.detector import Shape
from detectors.pipeline import run_detector
from detectors.protocol.encoding import Features
from detectors.protocol.flows import Flows
from detectors.protocol.options import Protocol
from detectors.protocol.plan import plan_for
from detectors.training.window_batching import WindowBatcher
from tests.detectors.tables import at, table_of

SHAPE = Shape(["a", "b", "c"], {"protocol": 3}, ["Benign", "Flood", "Scan"], ["Benign"])
BRIEF = {"epochs": 1, "steps_per_epoch": 5, "batch_size": 32}


def stream_of(sources, seconds=None):
    """A flow of random features from each of these hosts in turn, all to be judged."""
    positions = np.arange(len(sources))
    random = np.random.default_rng(0)
    keys = {TIME: at(seconds or positions), SOURCE: pl.Series(list(sources), dtype=pl.String)}
    features = Features(
        random.normal(size=(len(sources), 3)).astype(np.float32), random.integers(3, size=(len(sources), 1))
    )
    return Flows(pl.DataFrame(keys), positions, positions, features)


def batcher_of(sources, size):
    return WindowBatcher(stream_of(sources), torch.device("cpu"), size, "source")


def ragged_batch(size=6):
    """Windows of every length up to `size`."""
    batcher = batcher_of("aabacaabaaaa", size)
    return batcher.batch(batcher.flows.judged)


def padded(batch, steps):
    return replace(batch, slots=functional.pad(batch.slots, (steps, 0), value=PADDING))


def brief_run(name, flows, protocol=None, **changes):
    table = table_of(flows)
    plan = plan_for(table, protocol or Protocol())
    return run_detector(
        table, plan, CATALOG[name], CATALOG[name].resolve(changes=BRIEF | changes), device="cpu"
    )
