"""Why a model gave one flow its verdict, as plain data."""

from typing import Literal

from pydantic import BaseModel

from detectors.evaluation.flow_keys import FlowKeys

TRACEABLE_DETECTORS = ("cw-rnn",)


class Share(BaseModel):
    name: str
    contribution: float
    """To the verdict's log-odds. A negative one spoke against the verdict."""
    share: float
    """The size of the contribution, as a fraction of the sizes of all in its list."""


class Step(Share, FlowKeys):
    """One flow of the window."""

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
