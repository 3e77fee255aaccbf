"""Reads CSV, TSV and Zeek logs block by block, and accounts for every line."""

import codecs
import csv
import io
import re
from collections.abc import Collection, Iterator
from itertools import chain

import polars as pl

from detectors.errors import BadFileError
from detectors.flows.limits import Limits
from detectors.flows.names import column_key
from detectors.flows.reading.layout import IOT23_GAP, find_layout
from detectors.flows.reading.raw import BLOCK_BYTES, HEAD_BYTES, LINE, RawTable, whole_lines
from detectors.flows.reading.sources import Source

TOTALS = {"total", "totals", "grandtotal", "sum", "subtotal"}
ROWS_AT_ONCE = 5_000


class DelimitedTable(RawTable):
    """Polars parses a block whose lines are all plain rows. Any other block is sorted out line by line."""

    def __init__(self, source: Source, start: bytes, limits: Limits) -> None:
        self._has_bare_returns = re.search(rb"\r[^\n]", start) is not None
        is_whole = len(start) < HEAD_BYTES
        start = self._with_newlines(start.removeprefix(codecs.BOM_UTF8))
        lines = start.decode(errors="replace").replace("\r\n", "\n").split("\n")
        self.layout = find_layout(source.name, lines)
        super().__init__(source, self.layout.header, limits)
        self.separator = self.layout.separator
        self._header_keys = [column_key(cell) for cell in self.layout.header]
        self._lines_above = self.layout.lines_above + self.layout.has_header_line
        blocks = whole_lines(self.name, iter([self._below_header(start)]))
        block = b"".join(blocks) if is_whole else next(blocks, b"")
        self.head = pl.concat(self._sort_out(self._with_tabs(block), self._lines_above + 1)).drop(LINE)

    def batches(self, numeric: Collection[str]) -> Iterator[pl.DataFrame]:
        self.skipped.clear()
        self.skip("comment" if self.layout.is_zeek else "title", self.layout.lines_above)
        blocks = whole_lines(self.name, map(self._with_newlines, self._blocks()))
        first = self._below_header(next(blocks, b"").removeprefix(codecs.BOM_UTF8))
        line = self._lines_above + 1
        for block in map(self._with_tabs, chain([first], blocks)):
            plain = self._parse_plain(block, numeric)
            if plain is None:
                yield from self._sort_out(block, line)
                line += block.count(b"\n")
            else:
                yield self._without_blanks(plain.with_row_index(LINE, line))
                line += plain.height

    def _blocks(self) -> Iterator[bytes]:
        return self.source.blocks(BLOCK_BYTES)

    def _below_header(self, start: bytes) -> bytes:
        return b"".join(start.split(b"\n", self._lines_above)[self._lines_above :])

    def _with_newlines(self, block: bytes) -> bytes:
        return block.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if self._has_bare_returns else block

    def _with_tabs(self, block: bytes) -> bytes:
        return block.replace(IOT23_GAP.encode(), b"\t") if self.layout.has_gaps else block

    def _parse_plain(self, block: bytes, numeric: Collection[str]) -> pl.DataFrame | None:
        for typed in (numeric, ()):
            try:
                frame = pl.read_csv(
                    block,
                    has_header=False,
                    separator=self.separator,
                    quote_char=None if self.layout.is_zeek else '"',
                    schema={key: pl.Float64 if key in typed else pl.String for key in self.keys},
                    null_values="-" if self.layout.is_zeek else None,
                    encoding="utf8-lossy",
                )
            except pl.exceptions.PolarsError:
                continue
            return frame if self._is_plain(block, frame) else None
        return None

    def _is_plain(self, block: bytes, frame: pl.DataFrame) -> bool:
        """Whether each line gave one whole row, and none is a header, a comment or a total."""
        if b'"' in block and block.count(b"\n") != frame.height:
            return False
        # Polars pads a short line with nulls, so the separators need counting only where a row ends in one.
        separators = frame.height * (frame.width - 1)
        if frame[:, -1].has_nulls() and block.count(self.separator.encode()) != separators:
            return False
        first = frame[:, 0]
        if first.dtype != pl.String:
            return True
        words = first.filter(first.str.contains(r"^\W*[\p{L}#]")).unique()
        if any(word.startswith("#") or column_key(word) in {*TOTALS, self._header_keys[0]} for word in words):
            return False
        last = frame[:, -1]
        return last.dtype != pl.String or not (last == self.layout.header[-1]).any()

    def _without_blanks(self, frame: pl.DataFrame) -> pl.DataFrame:
        if sum(not frame[key].has_nulls() for key in self.keys) > 1:
            return frame
        filled = frame.select(pl.sum_horizontal(pl.col(self.keys).is_not_null())).to_series()
        self.skip("blank", int((filled == 0).sum()))
        self.skip("note", int((filled == 1).sum()) if self._has_notes else 0)
        return frame.filter(filled > int(self._has_notes))

    @property
    def _has_notes(self) -> bool:
        """Whether the table is wide enough that a line with one filled cell cannot be a flow."""
        return len(self.keys) > 3

    def _sort_out(self, block: bytes, first_line: int) -> Iterator[pl.DataFrame]:
        text = io.StringIO(block.decode(errors="replace"), newline="\n")
        reader = csv.reader(text, **self.layout.dialect)
        rows: list[tuple[int | str, ...]] = []
        line = first_line
        try:
            for cells in reader:
                if reason := self._reason_to_skip(cells):
                    self.skip(reason)
                else:
                    rows.append((line, *self._fitted(cells, line, first_line + reader.line_num - 1)))
                line = first_line + reader.line_num
                if len(rows) == ROWS_AT_ONCE:
                    yield self._frame(rows)
                    rows = []
        except csv.Error as error:
            raise BadFileError(
                f"{self.name}, line {line:,} cannot be split into cells: look for an unclosed quote there."
            ) from error
        yield self._frame(rows)

    def _reason_to_skip(self, cells: list[str]) -> str | None:
        if len(cells) > 1 and cells[0][:1].isdigit() and cells[1].strip():
            return None  # Most rows, quickly.
        filled = [cell for cell in cells if cell.strip()]
        if not filled:
            return "blank"
        if all(column_key(cell) == key for cell, key in zip(cells, self._header_keys, strict=False)):
            return "repeated header"
        if cells[0].startswith("#") and not cells[0].endswith(("!", "?", "N/A")):
            return "comment"
        if len(filled) == 1 and self._has_notes:
            return "note"
        return "total" if column_key(filled[0]) in TOTALS else None

    def _fitted(self, cells: list[str], line: int, last_line: int) -> list[str]:
        width = len(self.keys)
        if last_line > line and sum(cell.count(self.separator) for cell in cells if "\n" in cell) >= width:
            raise csv.Error("A quoted cell has swallowed whole rows.")
        if len(cells) < width or any(cell.strip() for cell in cells[width:]):
            cause = "is cut short" if len(cells) < width else f"has an unquoted {self.separator!r} in a cell"
            raise BadFileError(
                f"{self.name}, line {line:,} has {len(cells):,} cells where the header has {width:,}. "
                f"Perhaps it {cause}: correct or remove the line."
            )
        return cells[:width]

    def _frame(self, rows: list[tuple[int | str, ...]]) -> pl.DataFrame:
        schema = {LINE: pl.UInt32} | dict.fromkeys(self.keys, pl.String)
        return pl.DataFrame(rows, schema=schema, orient="row")
