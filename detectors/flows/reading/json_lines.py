"""Reads logs that have one JSON object on each line."""

import codecs
import json
from collections.abc import Collection, Iterable, Iterator
from typing import Any

import polars as pl

from detectors.errors import BadFileError
from detectors.flows.formats import FORMATS, recognise
from detectors.flows.formats.declaration import Format
from detectors.flows.limits import Limits
from detectors.flows.names import column_key
from detectors.flows.proposing import LABEL_NAME
from detectors.flows.reading.raw import BLOCK_BYTES, HEAD_BYTES, LINE, NotATableError, RawTable, whole_lines
from detectors.flows.reading.sources import Source

Field = tuple[str, ...]
"""The way to a value through nested objects."""

DEEPEST_FIELD = 3


class JsonLinesTable(RawTable):
    def __init__(self, source: Source, start: bytes, limits: Limits) -> None:
        if len(start) == HEAD_BYTES:
            start = start[: start.rfind(b"\n") + 1]
        lines = _numbered_lines(start, 1)
        records = _parse_each(source.name, lines)
        found = dict.fromkeys(field for record in records for field in _fields_of(record))
        # Logs leave out what is unset, so a known format says which fields to expect.
        known = _format_of({column_key(".".join(field)) for field in found})
        self._only = known.only_events
        labels = [field for field in found if len(field) == 1 and LABEL_NAME.fullmatch(column_key(*field))]
        self._fields = [*known.json_fields, *labels] if known.json_fields else _every_field(source, limits)
        if not found:
            raise NotATableError(f"{source.name} holds no records.")
        super().__init__(source, [".".join(field) for field in self._fields], limits)
        self.head = self._parse(lines).drop(LINE)

    def batches(self, numeric: Collection[str]) -> Iterator[pl.DataFrame]:
        self.skipped.clear()
        line = 1
        for block in whole_lines(self.name, self.source.blocks(BLOCK_BYTES)):
            lines = _numbered_lines(block, line)
            count = block.count(b"\n")
            self.skip("blank", count - len(lines))
            line += count
            yield self._parse(lines)

    def _parse(self, lines: dict[int, str]) -> pl.DataFrame:
        try:
            frame = self._cells(lines.values())
        except pl.exceptions.PolarsError:
            # Python names the line at fault, and takes the NaN that strict JSON forbids.
            frame = self._cells_of_records(_parse_each(self.name, lines))
        frame = frame.with_columns(pl.Series(LINE, list(lines), pl.UInt32))
        if self._only:
            key, kind = self._only
            frame = frame.filter(pl.col(key).str.strip_chars().str.to_lowercase() == kind)
            self.skip("other event", len(lines) - frame.height)
        return frame

    def _cells(self, lines: Iterable[str]) -> pl.DataFrame:
        records = pl.read_ndjson("\n".join(lines).encode(), schema=_schema(self._fields))
        return records.select(
            _cell(field).alias(key) for field, key in zip(self._fields, self.keys, strict=True)
        )

    def _cells_of_records(self, records: list[dict[str, Any]]) -> pl.DataFrame:
        try:
            return self._cells(map(json.dumps, records))
        except pl.exceptions.PolarsError as error:
            raise BadFileError(
                f"The records of {self.name} differ too much in shape to be a table."
            ) from error


def _every_field(source: Source, limits: Limits) -> list[Field]:
    """Where no format says what to expect, a field may first occur on the last line."""
    fields: dict[Field, None] = {}
    line, allowed = 1, source.allowance.left
    for block in whole_lines(source.name, source.blocks(BLOCK_BYTES)):
        records = _parse_each(source.name, _numbered_lines(block, line))
        fields |= dict.fromkeys(field for record in records for field in _fields_of(record))
        line += block.count(b"\n")
        if len(fields) > limits.columns:
            break
    source.allowance.refund(allowed - source.allowance.left)  # The bytes count when their cells are read.
    return list(fields)


def _format_of(keys: set[str]) -> Format:
    """A log of many kinds of event may start with no flow."""
    logs = (known for known in FORMATS if known.only_events and known.only_events[0] in keys)
    return next(logs, None) or recognise(keys)


def _numbered_lines(block: bytes, first: int) -> dict[int, str]:
    lines = block.removeprefix(codecs.BOM_UTF8).decode(errors="replace").split("\n")
    return {number: text for number, line in enumerate(lines, first) if (text := line.strip())}


def _parse_each(name: str, lines: dict[int, str]) -> list[dict[str, Any]]:
    records: list[dict[str, Any]] = []
    for number, line in lines.items():
        try:
            record = json.loads(line, parse_constant=str)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            error = BadFileError if records else NotATableError
            raise error(
                f"{name}, line {number:,} is not a whole JSON object. Each flow needs one line to itself."
            )
        records.append(record)
    return records


def _fields_of(record: dict[str, Any], above: Field = ()) -> Iterator[Field]:
    for name, value in record.items():
        if isinstance(value, dict) and len(above) + 1 < DEEPEST_FIELD:
            yield from _fields_of(value, (*above, name))
        elif value is not None:
            yield (*above, name)


def _schema(fields: list[Field]) -> dict[str, Any]:
    below: dict[str, list[Field]] = {}
    for name, *rest in fields:
        below.setdefault(name, []).extend([tuple(rest)] if rest else [])
    return {name: pl.Struct(_schema(inner)) if inner else pl.String for name, inner in below.items()}


def _cell(field: Field) -> pl.Expr:
    cell = pl.selectors.by_name(field[0]).as_expr()
    for name in field[1:]:
        cell = cell.struct.field(name)
    return cell
