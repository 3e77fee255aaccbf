"""Tasks and fitted models for the tests of both tree detectors."""

import numpy as np
import polars as pl

from detectors.catalog import CATALOG
from detectors.flows.columns import BENIGN, DESTINATION, DESTINATION_PORT, LABEL, SOURCE, TIME
from detectors.pipeline import prepare, run_detector
from detectors.protocol.options import Protocol
from detectors.protocol.plan import plan_for
from detectors.training.monitor import Monitor
from tests.detectors.tables import at, table_of

BRIEF = {"rounds": 20, "choose_balance": False}


def sweeps(count=1500):
    """Flows that all look alike. Hosts take turns, and an attacker goes to a new destination each time."""
    random = np.random.default_rng(0)
    turn = np.arange(count) // 30
    is_attack = turn % 3 == 0
    return pl.DataFrame(
        {
            TIME: at(np.arange(count)),
            SOURCE: turn.astype(str),
            DESTINATION: np.where(is_attack, np.arange(count), -turn).astype(str),
            DESTINATION_PORT: 443,
            LABEL: np.where(is_attack, "Sweep", BENIGN),
            "size": random.lognormal(5, 1, count),
        }
    )


def fitted(name, flows, **changes):
    """The detector and its stages."""
    table, spec = table_of(flows), CATALOG[name]
    model, stages = prepare(
        table, plan_for(table, Protocol()), spec, spec.resolve(changes=BRIEF | changes), 0, "cpu"
    )
    model.detector.fit(stages.train, stages.validation, Monitor())
    return model.detector, stages


def outcome_of(name, flows, split="auto", **changes):
    table, spec = table_of(flows), CATALOG[name]
    return run_detector(
        table, plan_for(table, Protocol(split=split)), spec, spec.resolve(changes=BRIEF | changes)
    )
