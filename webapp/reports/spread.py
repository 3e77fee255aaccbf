"""A figure over several seeds."""

import statistics
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Spread:
    mean: float
    sd: float | None
    """The sample standard deviation. One seed has none."""


def spread_of(values: Iterable[float | None]) -> Spread | None:
    """Of the values that are defined; None if none is."""
    defined = [value for value in values if value is not None]
    if not defined:
        return None
    return Spread(statistics.mean(defined), statistics.stdev(defined) if len(defined) > 1 else None)
