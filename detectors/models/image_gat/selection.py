"""FCBF-MIC: chooses the numeric features that become pixels, and records why each is kept or dropped."""

from typing import Literal, Self

import numpy as np
from pydantic import BaseModel

from detectors.arrays import Floats, Integers
from detectors.models.image_gat.mic import MicEstimator, entropy
from detectors.models.image_gat.spec import ImageGatOptions

Fate = Literal["kept", "restored", "irrelevant", "redundant", "surplus"]


class FeatureChoice(BaseModel):
    column: int
    """Its place among the numeric features."""
    relevance: float
    """Its MIC with the class."""
    uncertainty: float
    """Its symmetrical uncertainty with the class (eq. 1)."""
    fate: Fate
    pixel: int | None = None
    """Where it is in the image, which is filled in the order of choosing."""
    blanket: int | None = None
    """The column of the feature that makes this one redundant."""


class Selection(BaseModel):
    choices: list[FeatureChoice]
    """The most relevant first."""

    @classmethod
    def fit(cls, sample: Floats, labels: Integers, options: ImageGatOptions) -> Self:
        mic = MicEstimator(sample)
        choices = _by_relevance(mic, labels, options)
        candidates = [choice for choice in choices if choice.fate == "surplus"]
        if options.selection == "mic":
            for pixel, choice in enumerate(candidates[: options.most_features]):
                choice.fate, choice.pixel = "kept", pixel
        elif candidates:
            redundancy = _Redundancy(mic, candidates)
            redundancy.filter(options.most_features)
            redundancy.restore(min(options.least_features, options.most_features))
        return cls(choices=choices)

    @property
    def pixels(self) -> list[FeatureChoice]:
        chosen = {choice.pixel: choice for choice in self.choices if choice.pixel is not None}
        return [chosen[pixel] for pixel in sorted(chosen)]


def _by_relevance(mic: MicEstimator, labels: Integers, options: ImageGatOptions) -> list[FeatureChoice]:
    """The first stage. A relevant feature is `surplus` until it is chosen or found redundant."""
    relevance = mic.with_classes(labels)
    uncertainty = 2 * relevance / np.maximum(mic.entropies() + entropy(np.bincount(labels)), 1e-9)
    is_relevant = (relevance if options.selection == "mic" else uncertainty) > options.relevance_threshold
    return [
        FeatureChoice(
            column=column,
            relevance=relevance[column],
            uncertainty=uncertainty[column],
            fate="surplus" if is_relevant[column] else "irrelevant",
        )
        for column in np.argsort(-relevance, kind="stable")
    ]


class _Redundancy:
    """The second stage. Only pairs that include a chosen feature are ever scored."""

    def __init__(self, mic: MicEstimator, candidates: list[FeatureChoice]) -> None:
        self.mic = mic
        self.waiting = list(candidates)
        self.chosen = 0
        self.overlap = {choice.column: 0.0 for choice in candidates}
        """Each waiting feature's MIC with the chosen ones, summed."""

    def filter(self, most: int) -> None:
        """Keeps, the most relevant first, each feature with no approximate Markov blanket among the kept."""
        for choice in list(self.waiting):
            if choice.fate == "redundant" or self.chosen == most:
                continue
            for other, shared in self._choose(choice, "kept"):
                if other.fate == "surplus" and shared >= other.relevance:
                    other.fate, other.blanket = "redundant", choice.column

    def restore(self, least: int) -> None:
        """Takes back the features whose relevance most exceeds their mean overlap (mRMR)."""
        while self.waiting and self.chosen < least:
            gains = [choice.relevance - self.overlap[choice.column] / self.chosen for choice in self.waiting]
            self._choose(self.waiting[np.argmax(gains)], "restored")

    def _choose(self, choice: FeatureChoice, fate: Fate) -> list[tuple[FeatureChoice, float]]:
        """Returns the features still waiting, each with its MIC with this one."""
        choice.fate, choice.pixel = fate, self.chosen
        self.chosen += 1
        self.waiting.remove(choice)
        columns = np.array([other.column for other in self.waiting], np.intp)
        pairs = list(zip(self.waiting, self.mic.with_feature(choice.column, columns), strict=True))
        for other, shared in pairs:
            self.overlap[other.column] += shared
        return pairs
