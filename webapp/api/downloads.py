"""Sends a table of flows as CSV, a piece at a time, so that memory does not limit its size."""

import io
from collections.abc import Iterator

import polars as pl
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from detectors.evaluation.predictions import write_predictions_csv

ROWS_AT_ONCE = 100_000


def csv_download(table: pl.LazyFrame, name: str) -> StreamingHttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return StreamingHttpResponse(_pieces(table), "text/csv; charset=utf-8", headers=headers)


def _pieces(table: pl.LazyFrame) -> Iterator[bytes]:
    yield _written(table.clear().collect(), header=True)
    for rows in table.collect_batches(chunk_size=ROWS_AT_ONCE):
        yield _written(rows, header=False)


def _written(rows: pl.DataFrame, header: bool) -> bytes:
    write_predictions_csv(rows, piece := io.BytesIO(), header)
    return piece.getvalue()
