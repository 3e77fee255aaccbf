"""How a detector tells the outside world how far it has got."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from detectors.evaluation.scores import Epoch


@dataclass(frozen=True)
class Progress:
    fraction: float
    message: str
    history: list[Epoch]


@dataclass
class Monitor:
    listener: Callable[[Progress], None] = lambda progress: None
    checkpoints: Path | None = None
    """A folder of this run's own. Training goes on from what it finds there."""
    history: list[Epoch] = field(default_factory=list)
    kept_epoch: int | None = None
    """The point of `history` that the model was left at."""

    def report(self, fraction: float, message: str) -> None:
        self.listener(Progress(fraction, message, self.history))

    def record(self, epoch: Epoch, of: int, unit: str = "Epoch") -> None:
        self.history.append(epoch)
        message = f"{unit} {epoch.epoch} of {of}: validation macro-F1 {epoch.validation_macro_f1:.4f}"
        self.report(0.05 + 0.85 * epoch.epoch / of, message)
