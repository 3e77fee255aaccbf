"""How a series looks. The stylesheet holds the colours themselves, for light and for dark."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from detectors.catalog import CATALOG
from detectors.flows.columns import BENIGN

HUES = 10
GREY = "grey"
WITH_A_HUE_OF_THEIR_OWN = ("stegcn", "xgboost", "context-boost")
DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")
SYMBOLS = (
    *("circle", "diamond", "square", "triangle-up", "x"),
    *("cross", "triangle-down", "star", "hexagram", "bowtie"),
)
DASH_OF_HUE = (0, 1, 2, 0, 2, 1, 1, 0, 0, 1)
"""Ten colours are too many for colour blindness, so those that it brings close differ in their dash."""
HATCHES = ("", "/", ".", "x", "-", "|")


@dataclass(frozen=True)
class Look:
    hue: str
    """The stylesheet's `--hue-<hue>`."""
    repeat: int = 0
    """How many earlier series of the chart have this hue. Dash and symbol tell them apart."""
    first_dash: int = 0
    first_symbol: int = 0

    @property
    def colour(self) -> str:
        return f"var(--hue-{self.hue})"

    @property
    def dash(self) -> str:
        return DASHES[(self.first_dash + self.repeat) % len(DASHES)]

    @property
    def symbol(self) -> str:
        return SYMBOLS[(self.first_symbol + self.repeat) % len(SYMBOLS)]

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


def looks_for_detectors(detectors: Sequence[str]) -> list[Look]:
    """A look for each variant, by its detector. No two share a hue while there is one to spare."""
    hues = [hue_of(detector) for detector in detectors]
    spare = [str(hue) for hue in range(HUES) if str(hue) not in hues]
    sharing = [at for at, hue in enumerate(hues) if hue != GREY and hue in hues[:at]]
    # A further detector is served before a further variant of the same one.
    sharing.sort(key=lambda at: detectors[at] in detectors[:at])
    for at, hue in zip(sharing, spare, strict=False):
        hues[at] = hue
    return [_patterned(look) for look in told_apart(hues)]


def hue_of(detector: str) -> str:
    """Its usual hue, which it gives up only to an earlier detector of a comparison. Controls are grey."""
    if detector in WITH_A_HUE_OF_THEIR_OWN:
        return str(WITH_A_HUE_OF_THEIR_OWN.index(detector))
    if detector not in CATALOG:
        return str(HUES - 1)
    own = len(WITH_A_HUE_OF_THEIR_OWN)
    sharing = [
        name
        for name, spec in CATALOG.items()
        if spec.kind != "control" and name not in WITH_A_HUE_OF_THEIR_OWN
    ]
    return str(own + sharing.index(detector) % (HUES - own)) if detector in sharing else GREY


def _patterned(look: Look) -> Look:
    if look.hue == GREY:
        return replace(look, first_dash=DASHES.index("dashdot"))
    return replace(look, first_dash=DASH_OF_HUE[int(look.hue)], first_symbol=int(look.hue))
