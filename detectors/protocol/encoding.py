"""Turns a table's feature columns into the two matrices that detectors read."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from pydantic import BaseModel

from detectors.arrays import Floats, Integers
from detectors.flows.table import FlowTable
from detectors.protocol.features import FeatureSet, feature_columns
from detectors.protocol.scaling import Scaler, Scaling

UNSEEN = 0
"""The code of a category that training did not have."""
COMMONEST = 1
MOST_CATEGORIES = 255
MISSING_SUFFIX = " is missing"
COLUMNS_AT_ONCE = 8


@dataclass(frozen=True)
class Features:
    """A row for each row of the table."""

    numeric: Floats
    categories: Integers


class Range(BaseModel):
    """Where all but the outermost thousandths of a feature's training values lie."""

    low: float | None = None
    high: float | None = None
    has_missing: bool

    @classmethod
    def of(cls, values: Floats) -> Self:
        present = values[~np.isnan(values)]
        if not len(present):
            return cls(has_missing=True)
        low, high = np.quantile(present, 0.001, method="lower"), np.quantile(present, 0.999, method="higher")
        return cls(low=low, high=high, has_missing=len(present) < len(values))


class Encoder(BaseModel):
    """Everything that is learned about features before a detector sees them, from training flows alone."""

    scalers: dict[str, Scaler] = {}
    ranges: dict[str, Range] = {}
    flagged: list[str] = []
    """Numeric features that were sometimes missing. Each gets a second column that says when."""
    vocabularies: dict[str, list[str]] = {}

    @classmethod
    def fit(cls, flows: pl.LazyFrame, features: FeatureSet, training: Integers, scaling: Scaling) -> Self:
        scalers, ranges, vocabularies = {}, {}, {}
        for column in _columns(flows, features.numeric):
            values = _numbers(column.gather(training))
            scalers[column.name] = Scaler.fit(values, scaling)
            ranges[column.name] = Range.of(values)
        for column in _columns(flows, features.categorical):
            counts = column.gather(training).fill_null("").rename("value").value_counts()
            commonest = counts.sort("count", "value", descending=[True, False]).head(MOST_CATEGORIES)
            vocabularies[column.name] = commonest["value"].to_list()
        flagged = [name for name, usual in ranges.items() if usual.has_missing and scaling != "none"]
        return cls(scalers=scalers, ranges=ranges, flagged=flagged, vocabularies=vocabularies)

    @property
    def features(self) -> FeatureSet:
        return FeatureSet(numeric=list(self.scalers), categorical=list(self.vocabularies))

    @property
    def numeric_names(self) -> list[str]:
        return [*self.scalers, *(name + MISSING_SUFFIX for name in self.flagged)]

    @property
    def category_sizes(self) -> dict[str, int]:
        return {name: len(values) + 1 for name, values in self.vocabularies.items()}

    def encode(self, table: FlowTable) -> Features:
        flows, rows = table.flows.select(feature_columns(self.features, table.manifest)), table.manifest.rows
        numeric = np.empty((rows, len(self.numeric_names)), np.float32)
        for position, column in enumerate(_columns(flows, list(self.scalers))):
            values = _numbers(column)
            numeric[:, position] = self.scalers[column.name].apply(values)
            if column.name in self.flagged:
                numeric[:, len(self.scalers) + self.flagged.index(column.name)] = np.isnan(values)
        categories = np.empty((rows, len(self.vocabularies)), np.uint8)
        for position, column in enumerate(_columns(flows, list(self.vocabularies))):
            codes = {value: code for code, value in enumerate(self.vocabularies[column.name], COMMONEST)}
            categories[:, position] = column.fill_null("").replace_strict(codes, default=UNSEEN)
        return Features(numeric, categories)


def _columns(flows: pl.LazyFrame, names: list[str]) -> Iterator[pl.Series]:
    """A few at a time, since a large table in double precision does not fit in memory."""
    for start in range(0, len(names), COLUMNS_AT_ONCE):
        yield from flows.select(names[start : start + COLUMNS_AT_ONCE]).collect()


def _numbers(column: pl.Series) -> Floats:
    return column.cast(pl.Float64).to_numpy()
