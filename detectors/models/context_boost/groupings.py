"""The groups of earlier flows that context-boost looks at, and what is left where keys are missing."""

from detectors.context.host_statistics import Grouping
from detectors.errors import UnsuitableError
from detectors.flows.columns import DESTINATION, DESTINATION_PORT, PROTOCOL, SOURCE, SOURCE_PORT, TIME
from detectors.models.context_boost.spec import ContextBoostOptions
from detectors.protocol.flows import Flows

ADDRESSES = {SOURCE, DESTINATION}
KEY_NAMES = {
    TIME: "times",
    SOURCE: "source addresses",
    DESTINATION: "destination addresses",
    SOURCE_PORT: "source ports",
    DESTINATION_PORT: "destination ports",
    PROTOCOL: "protocols",
}
BY_OPTION = {
    "source": Grouping(
        name="Source", keys=[SOURCE], counterparts=[DESTINATION, DESTINATION_PORT, SOURCE_PORT]
    ),
    "destination": Grouping(name="Destination", keys=[DESTINATION], counterparts=[SOURCE, DESTINATION_PORT]),
    "pair": Grouping(name="Pair", keys=[SOURCE, DESTINATION], counterparts=[DESTINATION_PORT, SOURCE_PORT]),
    "service": Grouping(
        name="Service", keys=[PROTOCOL, DESTINATION_PORT], counterparts=[SOURCE, DESTINATION]
    ),
    "source_service": Grouping(
        name="Source and service", keys=[SOURCE, PROTOCOL, DESTINATION_PORT], counterparts=[DESTINATION]
    ),
}


def wanted_groupings(options: ContextBoostOptions) -> list[Grouping]:
    return [grouping for option, grouping in BY_OPTION.items() if getattr(options, option)]


def possible_groupings(wanted: list[Grouping], flows: Flows) -> list[Grouping]:
    """A grouping cannot do without times or its addresses. Without its other keys, it is only coarser."""
    missing = _missing_keys(flows)
    return [
        Grouping(
            name=grouping.name,
            keys=[key for key in grouping.keys if key not in missing],
            counterparts=[key for key in grouping.counterparts if key not in missing],
        )
        for grouping in wanted
        if TIME not in missing and not missing & ADDRESSES & {*grouping.keys}
    ]


def check_keys(groupings: list[Grouping], flows: Flows) -> None:
    """Trees that learned from context would take its absence for a statement about the traffic."""
    if lacking := lacking_keys(groupings, flows):
        raise UnsuitableError(
            f"This model learned from the flows before each flow, and these flows have no {lacking} "
            "to find them by. You can use an xgboost model, or train one on flows like these."
        )


def lacking_keys(groupings: list[Grouping], flows: Flows) -> str:
    """In words, the keys that these groupings use and no flow has."""
    lacking = used_keys(groupings) & _missing_keys(flows)
    return " or ".join(name for key, name in KEY_NAMES.items() if key in lacking)


def used_keys(groupings: list[Grouping]) -> set[str]:
    return {key for grouping in groupings for key in (TIME, *grouping.keys, *grouping.counterparts)}


def _missing_keys(flows: Flows) -> set[str]:
    return {key for key in KEY_NAMES if not flows.keys[key].count()}
