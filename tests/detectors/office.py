"""Benign flows among enough hosts to plant a botnet in."""

import numpy as np
import polars as pl

from detectors.flows.columns import BENIGN, DESTINATION, DESTINATION_PORT, LABEL, SOURCE, SOURCE_PORT, TIME
from tests.detectors.tables import at


def office_flows(count=6000, seed=0):
    """Clients calling four servers, over twenty windows of five minutes."""
    random = np.random.default_rng(seed)
    return pl.DataFrame(
        {
            TIME: at(np.sort(random.uniform(0, 6000, count))),
            SOURCE: [f"client {host}" for host in random.integers(130, size=count)],
            DESTINATION: [f"server {host}" for host in random.integers(4, size=count)],
            SOURCE_PORT: random.integers(1024, 65_536, count),
            DESTINATION_PORT: random.choice([53, 443], count),
            LABEL: BENIGN,
            "bytes": random.lognormal(6, 1, count),
        }
    )
