"""Chooses where a network runs, and makes its randomness repeatable."""

import numpy as np
import torch

from detectors.errors import UnsuitableError


def choose_device(wanted: str) -> torch.device:
    """`wanted` is "auto", "cpu" or "cuda"."""
    if wanted == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    if wanted == "cuda" and not torch.cuda.is_available():
        raise UnsuitableError("A GPU was asked for, and PyTorch finds none on this machine.")
    return torch.device(wanted)


def describe(device: torch.device) -> str:
    return f"cuda ({torch.cuda.get_device_name(device)})" if device.type == "cuda" else "cpu"


def reseed(seed: int, epoch: int) -> np.random.Generator:
    """Each epoch's randomness follows from its number, so a resumed run repeats an unbroken one."""
    random = np.random.default_rng([seed, epoch])
    torch.manual_seed(random.integers(2**63))
    return random
