"""Cuts a feature into a few bins, for its histogram and for the search for giveaways."""

from dataclasses import dataclass

import numpy as np
import polars as pl

MOST_BINS = 24
LONGEST_NAME = 40


@dataclass(frozen=True)
class Bins:
    names: list[str]
    of_flows: np.ndarray
    """Each flow's position in `names`."""


def cut_into_bins(values: pl.Series) -> Bins:
    names, positions = _by_range(values) if values.dtype == pl.Float64 else _by_category(values)
    if values.has_nulls():
        positions = np.where(values.is_null().to_numpy(), len(names), positions)
        names.append("(missing)")
    return Bins(names, positions)


def _by_range(values: pl.Series) -> tuple[list[str], np.ndarray]:
    ordered = np.sort(values.drop_nulls().to_numpy())
    starts = np.unique(ordered)
    if len(starts) > MOST_BINS:
        quantiles = ordered[np.arange(MOST_BINS) * len(ordered) // MOST_BINS]
        # A value so common that it spans quantiles, such as zero, gets a bin to itself.
        common = quantiles[1:][quantiles[1:] == quantiles[:-1]]
        after = np.searchsorted(starts, common, side="right")
        starts = np.union1d(quantiles, starts[after[after < len(starts)]])
    ends = [*ordered[np.searchsorted(ordered, starts[1:]) - 1], *ordered[-1:]]
    names = [
        f"{start:,.6g}" if start == end else f"{start:,.6g} to {end:,.6g}"
        for start, end in zip(starts, ends, strict=True)
    ]
    return names, np.searchsorted(starts, values.to_numpy(), side="right") - 1


def _by_category(values: pl.Series) -> tuple[list[str], np.ndarray]:
    counts = (
        values.drop_nulls().alias("value").value_counts().sort("count", "value", descending=[True, False])
    )
    common = counts["value"].head(MOST_BINS).to_list()
    codes = values.cast(pl.Enum(common), strict=False).to_physical().cast(pl.Int64)
    names = [name[:LONGEST_NAME] for name in common] + (["(other)"] if counts.height > MOST_BINS else [])
    return names, codes.fill_null(len(common)).to_numpy()
