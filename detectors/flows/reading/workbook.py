"""Reads the sheets of an xlsx workbook, by way of CSV, so that titles and blank rows are treated alike."""

import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import fastexcel
import polars as pl

from detectors.errors import BadFileError
from detectors.flows.reading.raw import NotATableError
from detectors.flows.reading.sources import Source, is_workbook, nested_archive


def sheets_as_text(source: Source, path: Path) -> Iterator[Source]:
    """A CSV file beside `path` for each sheet that has cells."""
    try:
        _check_archive(source, path)
        workbook = fastexcel.read_excel(path)
        for position, title in enumerate(workbook.sheet_names):
            cells = _cells(workbook, position)
            if cells.is_empty():
                continue
            text = path.with_name(f"{path.stem}-{position}.csv")
            cells.write_csv(text, include_header=False)
            name = source.name if len(workbook.sheet_names) == 1 else f"{source.name}/{title}"
            yield replace(source, name=name, path=text, size=text.stat().st_size, member=None)
    except (fastexcel.FastExcelError, zipfile.BadZipFile) as error:
        raise BadFileError(f"{source.name} is a damaged workbook. Save it again, as xlsx or CSV.") from error


def _check_archive(source: Source, path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        if "[Content_Types].xml" in archive.namelist() and not is_workbook(archive):
            raise NotATableError(f"{source.name} is a document, not a table.")
        if not is_workbook(archive):
            raise nested_archive(source.name)
        source.allowance.check(sum(member.file_size for member in archive.infolist()))


def _cells(workbook: fastexcel.ExcelReader, position: int) -> pl.DataFrame:
    text = workbook.load_sheet(position, header_row=None, dtypes="string").to_polars()
    numbers = workbook.load_sheet(position, header_row=None, dtypes="float").to_polars()
    return pl.DataFrame([_exact(text[name], numbers[name]) for name in text.columns])


def _exact(text: pl.Series, numbers: pl.Series) -> pl.Series:
    """The library rounds a number when it gives it as text."""
    rounded = (text.cast(pl.Float64, strict=False) != numbers).fill_null(False)
    return numbers.cast(pl.String).zip_with(rounded, text)
