"""The base of batchers over chain graphs, where neighbouring flows are much cheaper together than apart."""

from collections.abc import Iterator

import numpy as np
import torch

from detectors.arrays import Integers
from detectors.context.chains import Blocks, Chains
from detectors.context.ranges import joined_ranges
from detectors.protocol.flows import Flows
from detectors.training.balance import class_weights
from detectors.training.batching import Batch, Batcher, chunks
from detectors.training.options import TrainingOptions


class ChainBatcher(Batcher[Batch]):
    def __init__(self, flows: Flows, device: torch.device, chains: Chains, block_size: int) -> None:
        super().__init__(flows, device)
        self.chains = chains
        self.blocks = Blocks(chains, block_size)
        self._in_node_order = np.argsort(chains.judged)

    def training_targets(self, options: TrainingOptions, random: np.random.Generator) -> list[Integers]:
        """Whole blocks, each as likely as the mean class weight of its flows."""
        blocks = self.blocks.of_node[self.chains.judged[self._in_node_order]]
        _, starts, sizes = np.unique(blocks, return_index=True, return_counts=True)
        labels = self.flows.labels[self._in_node_order]
        chances = np.add.reduceat(class_weights(labels, options.balance)[labels], starts) / sizes
        chances /= chances.sum()
        per_step = int(np.ceil(min(options.batch_size, len(labels)) / (chances @ sizes)))
        drawn = random.choice(len(starts), (self.steps_per_epoch(options), per_step), p=chances)
        return [self._in_node_order[joined_ranges(starts[row], starts[row] + sizes[row])] for row in drawn]

    def scoring_targets(self, size: int) -> Iterator[Integers]:
        return chunks(self._in_node_order, size)
