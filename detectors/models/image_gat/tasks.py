"""Finds what there is to forecast among a run's features: the protocol, the state and the size."""

from collections.abc import Iterable
from dataclasses import dataclass

from detectors.flows.formats.declaration import keys
from detectors.flows.names import column_key
from detectors.models.detector import Shape

# The earlier name wins where a dataset has two.
PROTOCOL_NAMES = keys("protocol proto protocoltype ipprotocol ipproto transport pr")
STATE_NAMES = keys("state connstate flowstate connectionstate flag flags")
SIZE_NAMES = keys("""
    totbytes totalbytes bytes sourcebytes srcipbytes srcbytes sbytes origipbytes inbytes flowbytestoserver
    totallengthoffwdpackets totallengthoffwdpacket totlenfwdpkts
""")


@dataclass(frozen=True)
class Task:
    name: str
    feature: str
    column: int
    """The feature's place among the categorical features, or for a size among the numeric ones."""
    codes: int | None
    """How many values a category has. None for a size."""


def forecast_tasks(shape: Shape) -> list[Task]:
    """Those that the feature set allows, which may be none."""
    tasks = []
    categories = list(shape.category_sizes.items())
    for name, spellings in (("Protocol", PROTOCOL_NAMES), ("State", STATE_NAMES)):
        if (column := _find(shape.category_sizes, spellings)) is not None:
            feature, codes = categories[column]
            tasks.append(Task(name, feature, column, codes))
    if (column := _find(shape.numeric, SIZE_NAMES)) is not None:
        tasks.append(Task("Size", shape.numeric[column], column, None))
    return tasks


def protocol_column(shape: Shape) -> int | None:
    return _find(shape.category_sizes, PROTOCOL_NAMES)


def _find(features: Iterable[str], spellings: tuple[str, ...]) -> int | None:
    columns = {column_key(feature): column for column, feature in enumerate(features)}
    return next((columns[spelling] for spelling in spellings if spelling in columns), None)
