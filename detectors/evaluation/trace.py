"""Why a model gave one flow its verdict, as plain data."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel

TRACEABLE_DETECTORS = ("cw-rnn",)


class Share(BaseModel):
    name: str
    contribution: float
    """To the verdict's log-odds. A negative one spoke against the verdict."""
    share: float
    """The size of the contribution, as a fraction of the sizes of all in its list."""


class Step(Share):
    """One flow of the window."""

    row: int
    time: datetime | None
    source: str | None
    destination: str | None
    source_port: int | None
    destination_port: int | None
    protocol: str | None
    label: str | None
    """Its fine label, for the reader. The model saw none."""
    attention: float
    values: list[float | str | None]
    """Its features as the table has them, in the order of `Trace.features`."""
    contributions: list[float]
    """Of each of those values."""


class Trace(BaseModel):
    """The contributions of each list add up to `log_odds - neutral_log_odds`."""

    version: Literal[1] = 1
    row: int
    label: str
    predicted: str
    probability: float
    log_odds: float
    """Of the predicted class against all the others."""
    neutral_log_odds: float
    """The same for a window of as many neutral flows: numbers that scale to 0, and unseen categories."""
    features: list[Share]
    """Largest first."""
    steps: list[Step]
    """Oldest first, so the last is the flow itself."""
    modules: list[Share]
