"""Picks a reader by what a file starts with, never by its name."""

import codecs
import re
import tempfile
from pathlib import Path

from detectors.flows.limits import Limits
from detectors.flows.reading.delimited import DelimitedTable
from detectors.flows.reading.json_lines import JsonLinesTable
from detectors.flows.reading.parquet import ParquetTable
from detectors.flows.reading.raw import BLOCK_BYTES, HEAD_BYTES, NotATableError, RawTable
from detectors.flows.reading.sources import ZIP_MAGIC, Source, refuse_archive
from detectors.flows.reading.workbook import sheets_as_text

JSON_LINE = re.compile(rb"^\s*\[?\s*\{\s*\"", re.MULTILINE)
ARFF_HEADER = re.compile(rb"(?i)\A(%.*\n\s*)*@relation\s")
PCAP_MAGIC = (b"\xd4\xc3\xb2\xa1", b"\xa1\xb2\xc3\xd4", b"\x4d\x3c\xb2\xa1", b"\x0a\x0d\x0d\x0a")


def unfold(source: Source, scratch: Path) -> list[Source]:
    """The sheets of a workbook, or else the source itself."""
    if source.peek(4).startswith(ZIP_MAGIC):
        return list(sheets_as_text(source, _copy(source, scratch, ".xlsx"))) or [source]
    return [source]


def open_table(source: Source, scratch: Path, limits: Limits) -> RawTable:
    start = source.peek(HEAD_BYTES)
    refuse_archive(source.name, start)
    if start.startswith(b"PAR1"):
        return ParquetTable(source, _copy(source, scratch, ".parquet"), limits)
    text = start.removeprefix(codecs.BOM_UTF8).lstrip()
    if not text or start.startswith(ZIP_MAGIC):
        raise NotATableError(f"{source.name} is empty.")
    if start.startswith(PCAP_MAGIC):
        raise NotATableError(
            f"{source.name} holds packets, not flows. Run Zeek, Argus or CICFlowMeter on it."
        )
    if b"\0" in start:
        raise NotATableError(f"{source.name} is not UTF-8 text, Parquet or xlsx. Save it as CSV in UTF-8.")
    if ARFF_HEADER.search(text):
        raise NotATableError(f"{source.name} is in Weka's ARFF format. Save it as CSV.")
    if JSON_LINE.search(text[:1024]):
        return JsonLinesTable(source, start, limits)
    return DelimitedTable(source, start, limits)


def _copy(source: Source, scratch: Path, suffix: str) -> Path:
    """For the libraries that need to seek."""
    with tempfile.NamedTemporaryFile(dir=scratch, suffix=suffix, delete=False) as file:
        file.writelines(source.blocks(BLOCK_BYTES))
    source.allowance.refund(Path(file.name).stat().st_size)  # Its cells are counted as they are read.
    return Path(file.name)
