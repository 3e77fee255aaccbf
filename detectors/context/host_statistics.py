"""Statistics of the flows that came shortly before each flow from its source, to its destination, and so on.

Flows are sorted by group and then by position, so a flow's recent flows are the rows from some `start` up to
its own. Sums over them are differences of running totals, which cost the same for any length of look-back.
The totals are integers: rounding would let one group's flows change the statistics of the next.
"""

from collections.abc import Iterator
from typing import Final

import numpy as np
import polars as pl
from pydantic import BaseModel

from detectors.arrays import Floats
from detectors.flows.columns import DESTINATION, DESTINATION_PORT, SOURCE, SOURCE_PORT, TIME
from detectors.protocol.flows import Flows

MICROSECONDS = 1_000_000
RATE_PERIODS: Final = {"second": 1, "minute": 60}
COUNTERPARTS: Final = {
    SOURCE: "sources",
    DESTINATION: "destinations",
    SOURCE_PORT: "source ports",
    DESTINATION_PORT: "destination ports",
}
LOG_UNIT = 0.001
"""Sizes are averaged as logarithms, which start here."""
LOG_STEPS = 256
"""The integer that stands for a logarithm of 1."""

_COUNTING = pl.int_range(pl.len(), dtype=pl.Int64)
_ROW = pl.col("row")
_START = pl.col("start")
_RECENT = _ROW - _START


class Grouping(BaseModel):
    name: str
    keys: list[str]
    """Flows are in one group where these are equal."""
    counterparts: list[str]
    """The keys whose variety within the group is measured."""


class HostStatistics(BaseModel):
    """Which statistics to compute."""

    groupings: list[Grouping]
    followed: dict[str, int]
    """The numeric features to follow, each with its column."""
    recent_flows: int
    recent_seconds: int

    @property
    def names(self) -> list[str]:
        return [name for grouping in self.groupings for name in self._statistics(grouping)]

    def blocks(self, flows: Flows) -> Iterator[Floats]:
        """For each grouping, a row for each judged flow. NaN stands for "no such flows"."""
        if not self.groupings:
            return
        stream = self._stream(flows)
        for grouping in self.groupings:
            statistics = self._statistics(grouping)
            found = (
                self._grouped(stream, grouping)
                .select("target", **{name: value.cast(pl.Float32) for name, value in statistics.items()})
                .drop_nulls("target")
                .collect(engine="in-memory")
            )
            block = np.full((len(flows.judged), len(statistics)), np.nan, np.float32)
            block[found["target"].to_numpy()] = found.drop("target").to_numpy(order="c")
            yield block

    def _stream(self, flows: Flows) -> pl.DataFrame:
        """The timed flows that can matter. The oldest recent flow has a gap, which looks back once more."""
        time = pl.col(TIME).dt.epoch("us")
        judged_time = time.filter(pl.col("target").is_not_null())
        reach = 2 * self.recent_seconds * MICROSECONDS
        unjudged = pl.repeat(None, len(flows), dtype=pl.Int64, eager=True)
        target = unjudged.scatter(flows.judged, np.arange(len(flows.judged)))
        stream = flows.keys.with_columns(target=target, position=_COUNTING, time=time)
        stream = stream.filter(time.is_between(judged_time.min() - reach, judged_time.max()))
        numbers = flows.numeric(stream["position"].to_numpy())[:, list(self.followed.values())]
        return stream.with_columns(
            _to_steps(pl.lit(pl.Series(values, nan_to_null=True))).alias(f"feature {column}")
            for column, values in zip(self.followed.values(), numbers.T, strict=True)
        )

    def _grouped(self, stream: pl.DataFrame, grouping: Grouping) -> pl.LazyFrame:
        """The flows by group, each with the row at which its recent flows start."""
        time = pl.col("time")
        periods = {**RATE_PERIODS, "look-back": self.recent_seconds}
        # Groups lie so far apart on this line that one search finds a place within any of them.
        line = pl.col("group") * (pl.col("order").max() + 1)
        gap = pl.when(_RECENT > 0).then(time.diff() / MICROSECONDS)
        return (
            stream.lazy()
            .drop_nulls([key for key in grouping.keys if key in (SOURCE, DESTINATION)])
            .with_columns(order=_COUNTING)
            .with_columns(
                group=pl.col("order").first().over(grouping.keys) if grouping.keys else pl.lit(0, pl.Int64),
                **{
                    name: time.search_sorted(time - span * MICROSECONDS, "left")
                    for name, span in periods.items()
                },
            )
            .sort("group", maintain_order=True)
            .with_columns(row=_COUNTING)
            .with_columns(
                (line + pl.col("order")).search_sorted(line + pl.col(name), "left").cast(pl.Int64).alias(name)
                for name in periods
            )
            .with_columns(start=pl.max_horizontal("look-back", _ROW - self.recent_flows))
            .with_columns(gap=gap, gap_steps=_to_steps(gap))
        )

    def _statistics(self, grouping: Grouping) -> dict[str, pl.Expr]:
        statistics = {f"flows in the last {period}": _ROW - pl.col(period) for period in RATE_PERIODS}
        statistics["gap"] = pl.col("gap")
        statistics["typical gap"] = _typical(pl.col("gap_steps"))
        statistics["spread of gap"] = _spread(pl.col("gap_steps"))
        for key in grouping.counterparts:
            statistics[f"variety of {COUNTERPARTS[key]}"] = pl.when(_RECENT > 0).then(
                _distinct(key) / _RECENT
            )
        for name, column in self.followed.items():
            steps = pl.col(f"feature {column}")
            statistics[f"typical {name}"] = _typical(steps)
            statistics[f"spread of {name}"] = _spread(steps)
            statistics[f"change in {name}"] = pl.when(_RECENT > 0).then(steps.diff() / LOG_STEPS)
        return {f"{grouping.name}: {name}": value for name, value in statistics.items()}


def _to_steps(values: pl.Expr) -> pl.Expr:
    values = values.cast(pl.Float64)
    return (values.sign() * (values.abs() / LOG_UNIT).log1p() * LOG_STEPS).round().cast(pl.Int64)


def _recent_sum(integers: pl.Expr) -> pl.Expr:
    before = integers.fill_null(0).cum_sum().shift(1, fill_value=0)
    return before - before.gather(_START)


def _recent_count(steps: pl.Expr) -> pl.Expr:
    """Of the known values; null where there is none."""
    return _recent_sum(steps.is_not_null().cast(pl.Int64)).replace(0, None)


def _typical(steps: pl.Expr) -> pl.Expr:
    """The mean logarithm, in the feature's own unit again."""
    mean = _recent_sum(steps) / (_recent_count(steps) * LOG_STEPS)
    return mean.sign() * (mean.abs().exp() - 1) * LOG_UNIT


def _spread(steps: pl.Expr) -> pl.Expr:
    """The standard deviation of the logarithms."""
    count, total = _recent_count(steps), _recent_sum(steps)
    return (count * _recent_sum(steps * steps) - total * total).sqrt() / (count * LOG_STEPS)


def _distinct(key: str) -> pl.Expr:
    """How many values the key has among the recent flows.

    A flow counts for the rows after it, until a later flow repeats its value or it is no longer recent.
    A repeat in another group comes too late to matter, since the flow is forgotten where its group ends.
    """
    replaced = _ROW.shift(-1).over(key) + 1
    forgotten = _START.search_sorted(_ROW, "right")
    return _ROW - pl.min_horizontal(replaced, forgotten).sort().search_sorted(_ROW, "right")
