"""What a format says about itself. Columns are named by their keys (see `names.column_key`)."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date

Sum = Mapping[str, float]
"""Columns to add up, each times its factor."""


def keys(text: str) -> tuple[str, ...]:
    return tuple(text.split())


def any_name(label: str) -> str | None:
    """The label rule of formats that have no fixed list of classes."""
    return label if any(character.isalpha() for character in label) else None


@dataclass(frozen=True)
class Portable:
    """How to compute the features that every format has."""

    duration: Sum
    packets: Sum
    source_bytes: Sum
    destination_bytes: Sum


@dataclass(frozen=True)
class Format:
    name: str
    signature: tuple[str, ...] = ()
    """A file that has all of these columns is of this format."""
    tool: str = ""
    """Formats that name the same tool can share a dataset."""
    respell: Callable[[list[str]], list[str]] = list
    """Gives the keys of a file the spelling that this declaration uses."""
    missing_header: tuple[str, ...] = ()
    json_fields: tuple[tuple[str, ...], ...] = ()
    only_events: tuple[str, str] | None = None
    """A column, and the value that marks the records that are flows."""

    roles: Mapping[str, str] = field(default_factory=dict)
    """The column for each of `roles.SINGLE_ROLES`."""
    flag: str | None = None
    """A second label column, which only says benign or attack."""
    end: str | None = None
    """The flow's end, where the format has no exact duration."""
    categorical: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()
    portable: Portable | None = None

    label_name: Callable[[str], str | None] = lambda label: None
    """Our spelling of a label, or None for one that the format does not know."""
    families: Mapping[str, str] = field(default_factory=dict)
    """Where a label's family is not the label itself."""
    capture_days: tuple[date, date] | None = None
    """The first and last day of a release that has a 12-hour clock with no AM or PM."""
