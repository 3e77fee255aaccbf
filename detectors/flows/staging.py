"""The one pass over the text: types each batch, and parks it on disk until the whole dataset is known."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import polars as pl

from detectors.flows import columns
from detectors.flows.labels import too_many_classes
from detectors.flows.limits import Limits
from detectors.flows.plan import Plan
from detectors.flows.reading.raw import RawTable
from detectors.flows.typist import Tally, Typist

SPELLINGS_PER_CLASS = 20
"""CTU-13 writes each of its classes in many ways."""


class Stager:
    def __init__(self, plan: Plan, scratch: Path, limits: Limits) -> None:
        self.plan = plan
        self.tally = Tally()
        self._scratch = scratch
        self._limits = limits
        self._parts: list[pl.LazyFrame] = []

    def stage(self, position: int, table: RawTable, on_batch: Callable[[], None]) -> int:
        """Returns the number of flows in the file."""
        typist = Typist(table, self.plan, self.tally)
        rows = 0
        for batch in _read_ahead(table.batches(typist.plainly_numeric)):
            if batch.is_empty():
                continue
            path = self._scratch / f"{len(self._parts)}.arrow"
            typed = typist.type_batch(batch).with_columns(pl.lit(position, pl.UInt32).alias(columns.FILE))
            typed.write_ipc(path, compression="lz4")
            self._parts.append(pl.scan_ipc(path, glob=False))
            rows += batch.height
            if len(self.tally.labels) > self._limits.classes * SPELLINGS_PER_CLASS:
                raise too_many_classes(self.plan.names[self.plan.roles["label"]], self._limits)
            on_batch()
        typist.refuse_many_bad_cells(rows)
        return rows

    def scan(self) -> pl.LazyFrame:
        return pl.concat(self._parts, how="diagonal")


def _read_ahead(batches: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Unpacks and parses the next batch while this one is typed and written."""
    with ThreadPoolExecutor(1) as reader:
        coming = reader.submit(next, batches, None)
        while (batch := coming.result()) is not None:
            coming = reader.submit(next, batches, None)
            yield batch
