"""Sorts out, line by line, text that is not all plain rows: each line is a row, skipped or refused."""

import csv
import io
from collections import Counter
from dataclasses import dataclass, field

from detectors.errors import BadFileError
from detectors.flows.names import column_key
from detectors.flows.reading.layout import Layout

TOTALS = ("total", "totals", "grandtotal", "sum", "subtotal")
NARROWEST_WITH_NOTES = 4
"""In a table this wide, a line with one filled cell cannot be a flow."""
UNCLOSED_QUOTE = "cannot be split into cells: look for an unclosed quote there"


class BadLineError(Exception):
    """What is wrong with a line, to follow its number."""


@dataclass
class LineSorter:
    name: str
    layout: Layout
    skipped: Counter[str] = field(default_factory=Counter)

    def __post_init__(self) -> None:
        self.header_keys = [column_key(cell) for cell in self.layout.header]
        self.width = len(self.header_keys)

    def rows(self, block: bytes, first_line: int, *, lenient: bool = False) -> list[tuple[int | str, ...]]:
        """Each row's line number, then its cells. A lenient reading passes over what it would refuse."""
        reader = csv.reader(io.StringIO(block.decode(errors="replace"), newline="\n"), **self.layout.dialect)
        rows: list[tuple[int | str, ...]] = []
        while True:
            line = first_line + reader.line_num
            try:
                cells = next(reader, None)
                if cells is None:
                    return rows
                if reason := self._reason_to_skip(cells):
                    self.skipped[reason] += 1
                else:
                    rows.append((line, *self._fitted(cells, first_line + reader.line_num - line)))
            except (csv.Error, BadLineError) as error:
                if not lenient:
                    problem = error if isinstance(error, BadLineError) else UNCLOSED_QUOTE
                    raise BadFileError(f"{self.name}, line {line:,} {problem}.") from None

    def _reason_to_skip(self, cells: list[str]) -> str | None:
        if len(cells) > 1 and cells[0][:1].isdigit() and cells[1][:1].isdigit():
            return None  # Most rows, quickly.
        filled = [cell for cell in cells if cell.strip()]
        if not filled:
            return "blank"
        if cells[0].startswith("#") and (self.layout.is_zeek or len(cells) != self.width or len(filled) == 1):
            return "comment"
        if len(filled) == 1 and self.width >= NARROWEST_WITH_NOTES:
            return "note"
        if column_key(filled[0]) in TOTALS:
            return "total"
        return "repeated header" if self._is_header(filled) else None

    def _is_header(self, filled: list[str]) -> bool:
        if not all(column_key(cell) in self.header_keys for cell in filled[:2]):
            return False
        if list(map(column_key, filled)) != [key for key in self.header_keys if key]:
            raise BadLineError(
                "starts another table, with other columns. Put each table in a file of its own"
            )
        return True

    def _fitted(self, cells: list[str], lines: int) -> list[str]:
        separator = self.layout.separator
        if lines > 1 and sum(cell.count(separator) for cell in cells if "\n" in cell) >= self.width:
            raise BadLineError(UNCLOSED_QUOTE)
        if len(cells) < self.width or any(cell.strip() for cell in cells[self.width :]):
            cause = "is cut short" if len(cells) < self.width else f"has an unquoted {separator!r} in a cell"
            raise BadLineError(
                f"has {len(cells):,} cells where the header has {self.width:,}. "
                f"Perhaps it {cause}: correct or remove the line"
            )
        return cells[: self.width]
