"""Batches for detectors that compute a whole window's host graph to judge any flow in it."""

from collections.abc import Iterator

import numpy as np
import torch

from detectors.arrays import Integers
from detectors.context.host_graphs import HostGraphs
from detectors.protocol.flows import Flows
from detectors.training.balance import class_weights
from detectors.training.batching import Batch, Batcher, chunks
from detectors.training.options import TrainingOptions

NODES_PER_STEP = 8192
"""Small windows are learned together, up to about this many nodes. A larger window is learned alone."""
MOST_SCORED_AT_ONCE = 65_536


class GraphBatcher(Batcher[Batch]):
    """Keeps a batch's targets to a few windows, since each window costs the same for one flow as for all."""

    def __init__(
        self, flows: Flows, device: torch.device, seconds: float, in_time_order: bool = False
    ) -> None:
        super().__init__(flows, device)
        self.graphs = HostGraphs.of(flows, seconds)
        self.in_time_order = in_time_order
        self.target_window = self.graphs.window[flows.judged]

    def training_targets(self, options: TrainingOptions, random: np.random.Generator) -> list[Integers]:
        """Draws a group of windows by its flows' weight, then flows within it, which keeps `balance` true."""
        weights = class_weights(self.flows.labels, options.balance)[self.flows.labels]
        groups = self._window_groups(random)
        totals = np.array([weights[group].sum() for group in groups])
        steps_by_group = random.multinomial(self.steps_per_epoch(options), totals / totals.sum())
        size = min(options.batch_size, len(self.flows.judged))
        batches: list[Integers] = []
        for group, total, steps in zip(groups, totals, steps_by_group, strict=True):
            drawn = random.choice(group, steps * size, p=weights[group] / total)
            batches.extend(chunks(np.sort(drawn) if self.in_time_order else drawn, size))
        return batches if self.in_time_order else [batches[at] for at in random.permutation(len(batches))]

    def scoring_targets(self, size: int) -> Iterator[Integers]:
        """Cuts between windows, so that no graph is computed twice."""
        window_start = np.searchsorted(self.target_window, self.target_window)
        for targets in _runs(np.arange(len(window_start)), window_start // size):
            yield from chunks(targets, MOST_SCORED_AT_ONCE)

    def _window_groups(self, random: np.random.Generator) -> list[Integers]:
        """The targets of each group of windows."""
        windows, of_target = np.unique(self.target_window, return_inverse=True)
        turn = np.arange(len(windows)) if self.in_time_order else random.permutation(len(windows))
        sizes = np.diff(self.graphs.first_node)[windows]
        group = np.empty_like(windows)
        group[turn] = _packed(sizes[turn])
        targets = np.argsort(group[of_target], kind="stable")
        return _runs(targets, group[of_target][targets])


def _packed(sizes: Integers) -> Integers:
    """Each window's group, filling one group after another."""
    groups = np.empty_like(sizes)
    group = filled = 0
    for at, size in enumerate(sizes.tolist()):
        if filled + size > NODES_PER_STEP:
            group, filled = group + 1, 0
        groups[at] = group
        filled += size
    return groups


def _runs(values: Integers, keys: Integers) -> list[Integers]:
    return np.split(values, np.flatnonzero(np.diff(keys)) + 1)
