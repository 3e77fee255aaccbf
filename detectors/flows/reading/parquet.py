"""Reads Parquet files."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from detectors.errors import BadFileError
from detectors.flows.limits import Limits
from detectors.flows.reading.raw import LINE, RawTable
from detectors.flows.reading.sources import Source

HEAD_ROWS = 2_000
CELLS_AT_ONCE = 4_000_000


class ParquetTable(RawTable):
    def __init__(self, source: Source, path: Path, limits: Limits) -> None:
        self._scan = pl.scan_parquet(path, glob=False)
        with _reading(source.name):
            self._schema = self._scan.collect_schema()
            super().__init__(source, self._schema.names(), limits)
            # A small file can declare a vast table: each cell will take at least a byte.
            source.allowance.check(self._scan.select(pl.len()).collect().item() * len(self.keys))
            self.head = self._cells(numeric=()).head(HEAD_ROWS).collect()

    def batches(self, numeric: Collection[str]) -> Iterator[pl.DataFrame]:
        cells = self._cells(numeric).with_row_index(LINE, 1)
        with _reading(self.name):
            for batch in cells.collect_batches(chunk_size=CELLS_AT_ONCE // len(self.keys)):
                self.source.allowance.spend(int(batch.estimated_size()))
                yield batch

    def _cells(self, numeric: Collection[str]) -> pl.LazyFrame:
        columns = enumerate(zip(self.keys, self._schema.dtypes(), strict=True))
        return self._scan.select(
            _cell(pl.nth(position), dtype, key in numeric).alias(key) for position, (key, dtype) in columns
        )


def _cell(column: pl.Expr, dtype: pl.DataType, is_numeric: bool) -> pl.Expr:
    if dtype.is_nested():
        return pl.repeat(None, pl.len(), dtype=pl.String)
    if dtype == pl.Binary:  # Some writers store text so. A payload is no text, and is left out.
        return column.map_batches(_decoded, pl.String, is_elementwise=True)
    if dtype == pl.Duration:
        column, dtype = column.dt.total_seconds(fractional=True), pl.Float64()
    return column.cast(pl.Float64 if is_numeric and dtype.is_numeric() else pl.String)


def _decoded(cells: pl.Series) -> pl.Series:
    try:
        return cells.cast(pl.String)
    except pl.exceptions.PolarsError:
        return cells.clear(cells.len()).cast(pl.String)


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise BadFileError(
            f"{name} is a damaged or incomplete Parquet file. Download or save it again."
        ) from error
