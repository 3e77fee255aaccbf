"""All that is kept of a run besides its predictions and its model."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel

from detectors.evaluation.figures import Figure
from detectors.evaluation.scores import Epoch, Evaluation, Metrics
from detectors.evaluation.subgraph import SubgraphScores
from detectors.protocol.summary import SplitSummary


class Seconds(BaseModel):
    fit: float | None = None
    predict: float | None = None


class Mistake(BaseModel):
    row: int
    label: str
    predicted: str
    probability: float
    time: datetime | None
    source: str | None
    destination: str | None
    destination_port: int | None


class Insights(BaseModel):
    """What only the detector itself can say about a run."""

    notes: list[str] = []
    """Whatever a reader of the comparison must know, such as that it learned from a sample."""
    own_metrics: dict[str, float | None] = {}
    figures: list[Figure] = []


class RunReport(Evaluation, Insights):
    version: Literal[1] = 1
    origin: Literal["trained", "scored", "external"] = "trained"
    """A run that was only scored, or whose predictions were uploaded, has nothing to say of training."""
    detector: str
    options: dict[str, Any] = {}
    seed: int
    split: SplitSummary
    benign: list[str]
    features: list[str]
    validation_metrics: Metrics | None = None
    """To choose between options by. Choosing by `metrics` would spend the test flows."""
    subgraph: SubgraphScores | None = None
    """Where the dataset has hosts and times."""
    false_alerts_per_hour: float | None
    """The false-positive rate times the benign flows in an hour of the capture, where it has times."""
    unseen: dict[str, float]
    """For each attack class that training did not have, the share of its flows taken for any attack."""
    mistakes: list[Mistake]
    """The most confident ones."""
    history: list[Epoch] = []
    best_epoch: int | None = None
    seconds: Seconds = Seconds()
    flows_per_second: float | None = None
    """In prediction, with the building of context."""
    model_bytes: int | None = None
    device: str | None = None
    versions: dict[str, str]
