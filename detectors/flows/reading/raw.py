"""What every reader gives: a table of cells that have no meaning yet."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

import polars as pl

from detectors.errors import BadFileError
from detectors.flows.limits import Limits
from detectors.flows.names import column_key, unique_names
from detectors.flows.reading.sources import Source

LINE = "@line"
"""In every batch: where in the file each row is, for messages."""

HEAD_BYTES = 512 * 1024
BLOCK_BYTES = 16 * 1024 * 1024


class NotATableError(BadFileError):
    """The file may be a side file, such as a README."""


class RawTable(ABC):
    head: pl.DataFrame
    """The first rows, as text, under `keys`."""
    separator = ","

    def __init__(self, source: Source, header: Sequence[str], limits: Limits) -> None:
        if len(header) > limits.columns:
            raise BadFileError(
                f"{source.name} has {len(header):,} columns, and the limit is {limits.columns:,}."
            )
        self.source = source
        self.name = source.name
        self.names = unique_names(header)
        self.keys = [column_key(name) for name in self.names]
        self.skipped: Counter[str] = Counter()

    @abstractmethod
    def batches(self, numeric: Collection[str]) -> Iterator[pl.DataFrame]:
        """Every row. Columns are text, or Float64 where they are `numeric` and plainly written."""

    def rekey(self, keys: list[str]) -> None:
        self.keys = keys
        self.head.columns = keys

    def skip(self, reason: str, lines: int = 1) -> None:
        if lines:
            self.skipped[reason] += lines


def whole_lines(name: str, blocks: Iterator[bytes]) -> Iterator[bytes]:
    """The same bytes, cut only at the end of a line, and not inside a quoted cell."""
    rest = b""
    for block in blocks:
        data = rest + block
        end = data.rfind(b"\n") + 1
        if b'"' in data and data.count(b'"', 0, end) % 2:
            end = _end_outside_quotes(data, end)
        rest = data[end:]
        if len(rest) > BLOCK_BYTES:
            raise BadFileError(
                f"{name} has a line of over {BLOCK_BYTES >> 20} MiB, so it is no table of flows."
            )
        if end:
            yield data[:end]
    if rest:
        yield rest + b"\n"


def _end_outside_quotes(data: bytes, end: int, most_lines: int = 1000) -> int:
    earlier = end
    for _ in range(most_lines):
        later, earlier = earlier, data.rfind(b"\n", 0, max(earlier - 1, 0)) + 1
        if data.count(b'"', earlier, later) % 2:
            return earlier
    return end  # A stray quote, which opens no cell.
