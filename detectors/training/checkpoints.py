"""Keeps the state of training after each epoch, so that another process can go on from it."""

from pathlib import Path
from typing import Any
from uuid import uuid4

import torch

FILE = "training-v1.pt"


def save_checkpoint(folder: Path, state: dict[str, Any]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    # A kill halfway through must leave the previous checkpoint whole.
    unfinished = folder / f"{uuid4()}.part"
    with unfinished.open("wb") as file:
        torch.save(state, file)
    unfinished.replace(folder / FILE)


def load_checkpoint(folder: Path) -> dict[str, Any] | None:
    path = folder / FILE
    return torch.load(path, map_location="cpu", weights_only=True) if path.exists() else None
