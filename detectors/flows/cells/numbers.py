"""Numbers as people write them: with either decimal mark, grouped, or not finite."""

import polars as pl

from detectors.flows.cells.text import map_distinct, share_matching
from detectors.flows.roles import DecimalMark

SPACES = "[ '\u2019\u00a0\u202f]"
NUMBER_LIKE = rf"(?i)^[-+\u2212]?((\d|[.,]\d)([\d.,]|{SPACES})*(e[-+]?\d+)?|inf|infinity|\u221e)$"
NO_VALUE = r"(?i)^([-+]?(inf|infinity|\u221e)|#[a-z/0]+[!?]|none)$"
WITH_UNIT = r"^-?\d[\d.,]*( \p{L}+|\s?%|[mu\u00b5]?s|[kmg]b)$"
ADDRESS_OR_DATE = r"^(\d{1,3}(\.\d{1,3}){3}|\d\d?\.\d\d?\.\d{2,4}|\d{4}\.\d\d\.\d\d)$"
LOST_DECIMAL_POINT = r"^-?\d{1,3}(\.\d{3}){2,}$"
MARKS: dict[DecimalMark, tuple[str, str]] = {"point": (r"\.", ","), "comma": (",", r"\.")}
"""As patterns: the decimal mark, and the mark that groups thousands beside it."""


def looks_numeric(values: pl.Series) -> bool:
    """Neither a few bad cells nor a unit beside each number turns a column of numbers into categories."""
    if share_matching(values, ADDRESS_OR_DATE) > 0.9:
        return False
    values = values.filter(values.str.to_lowercase() != "none")
    return share_matching(values, f"{NUMBER_LIKE}|{NO_VALUE}|{WITH_UNIT}") >= 0.6


def as_codes(text: pl.Series) -> pl.Series:
    """A code such as 6 becomes 6.0 when it passes through a data frame. This undoes that."""

    def convert(distinct: pl.Series) -> pl.Series:
        numbers = distinct.str.replace(",0$", "").cast(pl.Float64, strict=False)
        codes = numbers.cast(pl.Int32, strict=False)
        return codes.cast(pl.String).zip_with((codes == numbers).fill_null(False), distinct)

    return map_distinct(text, convert)


def to_numbers(text: pl.Series, mark: DecimalMark) -> pl.Series:
    """Null where a cell is not a number with this decimal mark."""
    if mark == "point":
        numbers = text.cast(pl.Float64, strict=False)
        if numbers.null_count() == text.null_count():
            return numbers
    decimal, grouping = MARKS[mark]
    text = text.str.replace("\u2212", "-")
    grouped = text.str.contains(rf"^[-+]?[1-9]\d{{0,2}}(({grouping}|{SPACES})\d{{3}})+({decimal}\d*)?$")
    text = text.str.replace_all(f"{grouping}|{SPACES}", "").zip_with(grouped.fill_null(False), text)
    text = text.set(text.str.contains(grouping).fill_null(False), None)
    return text.str.replace(",", ".").cast(pl.Float64, strict=False)


def find_decimal_mark(values: pl.Series, separator: str) -> DecimalMark | None:
    """None where the values could be read either way, with different results."""
    point, comma = to_numbers(values, "point"), to_numbers(values, "comma")
    # 1.234.567 is no evidence for commas: it is also what a spreadsheet makes of 1.234567.
    for_comma = comma.is_not_null() & point.is_null() & values.str.contains(",")
    for_point = point.is_not_null() & comma.is_null()
    if for_comma.any() or for_point.any():
        return "comma" if for_comma.sum() > for_point.sum() else "point"
    unclear = values.filter(point != comma)
    if unclear.str.contains(",").any() or (separator == ";" and unclear.len()):
        return None
    return "point"


def first_unclear(values: pl.Series) -> str:
    return values.filter(to_numbers(values, "point") != to_numbers(values, "comma"))[0]
