"""What the dataset page draws: the timeline by class and each feature's distribution."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel

UNLABELLED = "Unlabelled"


class Timeline(BaseModel):
    step_seconds: int
    starts: list[datetime]
    counts: dict[str, list[int]]
    """Flows in each step, per fine label (or `UNLABELLED`). Exact."""


class Distribution(BaseModel):
    name: str
    kind: Literal["numeric", "categorical"]
    missing: int
    minimum: float | None = None
    maximum: float | None = None
    bins: list[str]
    """A value, a range or a category each. Ranges are cut at quantiles, so they differ in width."""
    shares: dict[str, list[float]]
    """The share of "Benign", "Attack" and `UNLABELLED` flows in each bin, estimated from the sample."""


class Profile(BaseModel):
    version: Literal[1] = 1
    sampled_rows: int
    timeline: Timeline | None
    features: list[Distribution]
