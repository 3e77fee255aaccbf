"""How a series looks. The stylesheet holds the colours themselves, for light and for dark."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from detectors.catalog import CATALOG
from detectors.flows.columns import BENIGN

HUES = 10
GREY = "grey"
WITH_A_HUE_OF_THEIR_OWN = ("stegcn", "xgboost", "propagation-gnn")
DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")
SYMBOLS = ("circle", "diamond", "square", "triangle-up", "x", "cross")
HATCHES = ("", "/", ".", "x", "-", "|")


@dataclass(frozen=True)
class Look:
    hue: str
    """The stylesheet's `--hue-<hue>`."""
    repeat: int = 0
    """How many earlier series of the chart have this hue. Dash and symbol tell them apart."""

    @property
    def colour(self) -> str:
        return f"var(--hue-{self.hue})"

    @property
    def dash(self) -> str:
        return DASHES[self.repeat % len(DASHES)]

    @property
    def symbol(self) -> str:
        return SYMBOLS[self.repeat % len(SYMBOLS)]

    @property
    def hatch(self) -> str:
        return HATCHES[self.repeat % len(HATCHES)]


def told_apart(hues: Iterable[str]) -> list[Look]:
    seen: Counter[str] = Counter()
    looks = []
    for hue in hues:
        looks.append(Look(hue, seen[hue]))
        seen[hue] += 1
    return looks


def looks_for(names: Sequence[str]) -> dict[str, Look]:
    """A look for each class or other named series. Benign traffic is grey, so that attacks stand out."""
    coloured = [name for name in names if name != BENIGN]
    hues = [GREY if name == BENIGN else str(coloured.index(name) % HUES) for name in names]
    return dict(zip(names, told_apart(hues), strict=True))


def hue_of(detector: str) -> str:
    """The same on every page and chart. Controls are grey."""
    if detector in WITH_A_HUE_OF_THEIR_OWN:
        return str(WITH_A_HUE_OF_THEIR_OWN.index(detector))
    own = len(WITH_A_HUE_OF_THEIR_OWN)
    sharing = [
        name
        for name, spec in CATALOG.items()
        if spec.kind != "control" and name not in WITH_A_HUE_OF_THEIR_OWN
    ]
    return str(own + sharing.index(detector) % (HUES - own)) if detector in sharing else GREY
