"""Cells as text, and the many ways to write that one is empty."""

import polars as pl

PADDING = " \t\r\n\u00a0\u202f\ufeff\u200b"
MISSING = ["", "-", "--", "?", "(empty)", "na", "n/a", "#n/a", "nan", "null", "nat", "<na>", "\\n"]


def tidy(cells: pl.Series) -> pl.Series:
    """Without padding, and null where the cell says that it is empty."""
    distinct = cells.unique()
    text = distinct.str.strip_chars(PADDING).str.normalize("NFC")
    text = text.set(text.str.to_lowercase().is_in(MISSING).fill_null(False), None)
    return cells if text.equals(distinct) else cells.replace_strict(distinct, text, return_dtype=pl.String)


def share_matching(values: pl.Series, pattern: str) -> float:
    return values.str.contains(pattern).sum() / max(values.len(), 1)
