"""The choices for a planted botnet. The form and the API schema come from this model."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from detectors.errors import UnsuitableError
from detectors.flows.columns import BENIGN
from detectors.flows.manifest import Manifest

Topology = Literal["star", "chord", "de-bruijn", "kademlia"]


class PlantingOptions(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    topology: Topology = Field("chord", description="How the bots are joined.")
    host_share: float = Field(
        0.1, gt=0, le=0.5, description="The share of each window's hosts that become bots."
    )
    peers: int = Field(
        2,
        ge=1,
        le=32,
        description="How many of the peers it knows a bot calls in one window: its nearest, and others at "
        "random. With many, degree alone gives the bots away.",
    )
    window_seconds: int = Field(
        300, ge=1, le=86_400, description="The botnet is drawn anew in each window of this length."
    )
    seed: int = Field(0, ge=0, le=2**31 - 1, description="The same seed plants the same botnet.")


def check_plantable(manifest: Manifest) -> None:
    """Refuses what can be refused without opening the table."""
    if not (manifest.has_hosts and manifest.has_time):
        raise UnsuitableError("A botnet can only be planted in a dataset that has addresses and times.")
    if manifest.classes and BENIGN not in manifest.families.values():
        raise UnsuitableError("A botnet is planted among benign flows, and this dataset has none.")
