"""k nearest neighbours, weighted by distance. Equal flows are one neighbour, with all their votes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from sklearn.neighbors import NearestNeighbors

from detectors.arrays import Floats, Integers
from detectors.models.classical.base import Classical, Fitted
from detectors.models.classical.calibration import smoothed
from detectors.models.classical.spec import KnnOptions
from detectors.protocol.flows import Flows

LEAST_DISTANCE = 1e-3
"""Added to every distance, so that an exact match has a large vote and not an infinite one."""


@dataclass(frozen=True)
class Neighbourhood(Fitted):
    points: Floats
    votes: Floats
    """Point by class."""
    neighbours: int

    def scores(self, inputs: Floats) -> Floats:
        return self.scores_by_size(inputs, [int(self.neighbours)])[:, 0]

    def scores_by_size(self, inputs: Floats, sizes: list[int]) -> Floats:
        """Flow by number of neighbours by class, from one search."""
        # Floods and scans repeat one flow many times.
        distinct, of_flow = np.unique(inputs, axis=0, return_inverse=True)
        distances, nearest = self._index.kneighbors(distinct, min(max(sizes), len(self.points)))
        votes = self.votes[nearest] / (distances[..., None] + LEAST_DISTANCE)
        return np.log(np.stack([votes[:, :size].sum(axis=1) for size in sizes], axis=1))[of_flow]

    @cached_property
    def _index(self) -> NearestNeighbors:
        return NearestNeighbors(algorithm="brute").fit(self.points.astype(np.float64))


class Knn(Classical[KnnOptions]):
    fitted_type = Neighbourhood
    setting = "neighbours"
    scoring_batch_size = 4096

    def learn(self, inputs: Floats, labels: Integers, value: int) -> Neighbourhood:
        points, of_flow = np.unique(inputs.astype(np.float32), axis=0, return_inverse=True)
        counts = np.zeros((len(points), len(self.classes)))
        np.add.at(counts, (of_flow, labels), 1)
        votes = smoothed(counts, labels) * counts.sum(axis=1, keepdims=True)
        return Neighbourhood(points, votes.astype(np.float32), value)

    def candidates(
        self, inputs: Floats, labels: Integers, validation: Flows
    ) -> Iterator[tuple[Fitted, Floats]]:
        sizes = self.options.neighbours
        fitted = self.learn(inputs, labels, max(sizes))
        scores = self.apply(lambda batch: fitted.scores_by_size(batch, sizes), validation)
        for at, size in enumerate(sizes):
            yield replace(fitted, neighbours=size), scores[:, at]
