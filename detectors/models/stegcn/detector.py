"""STEGCN on the shared training loop."""

from collections.abc import Iterable

import numpy as np
import torch
from torch import Tensor, nn

from detectors.arrays import Integers
from detectors.evaluation.report import Insights
from detectors.models.neural import NeuralDetector
from detectors.models.stegcn.batches import StegcnBatch, StegcnBatcher
from detectors.models.stegcn.figures import embedding_maps, flows_to_map, recall_by_epoch
from detectors.models.stegcn.network import StegcnNetwork
from detectors.models.stegcn.spec import StegcnOptions
from detectors.protocol.flows import Flows
from detectors.training.batching import Batcher, chunks
from detectors.training.monitor import Monitor


class Stegcn(NeuralDetector[StegcnOptions]):
    network: StegcnNetwork

    def build(self) -> StegcnNetwork:
        return StegcnNetwork(self.shape, self.options)

    def batcher(self, flows: Flows) -> StegcnBatcher:
        return StegcnBatcher(flows, self.device, self.options)

    def loss(self, batch: StegcnBatch, labels: Tensor, criterion: nn.Module) -> Tensor:
        """The paper's eq. 25."""
        represented = self.network.represent(batch)
        loss = criterion(self.network.classifier(represented), labels)
        if self.options.l2:
            loss = loss + self.options.l2 * sum(part.square().sum() for part in self.network.parameters())
        if self.options.smoothness:
            loss = loss + self.options.smoothness * roughness(represented, batch.linked_targets)
        return loss

    @torch.no_grad()
    def prepare(self, batcher: Batcher, batches: Iterable[Integers]) -> None:
        """Pools each earlier chain once for the whole pass: in training, with the epoch's first weights."""
        assert isinstance(batcher, StegcnBatcher)
        if not self.options.gru:
            return
        chains = batcher.chains
        needed = batcher.chains_before(np.concatenate(list(batches)))
        totals = torch.zeros(len(needed), self.options.width, device=self.device)
        pooled = chains.latest(needed, self.options.pooled_flows)
        for nodes in chunks(pooled, self.scoring_batch_size):
            rows = batcher.tensor(np.searchsorted(needed, chains.chain[nodes]))
            totals.index_add_(0, rows, self.network.embed(batcher.subgraph(nodes)))
        counts = np.minimum(np.diff(chains.starts)[needed, None], self.options.pooled_flows)
        batcher.remember(needed, totals / batcher.tensor(counts))

    @torch.no_grad()
    def snapshot(self, validation: Batcher) -> Tensor:
        assert isinstance(validation, StegcnBatcher)
        nodes = validation.chains.judged[flows_to_map(validation.flows.labels)]
        return self.network.embed(validation.subgraph(nodes)).half()

    def insights(self, validation: Flows, test: Flows, monitor: Monitor) -> Insights:
        embeddings = {epoch: snapshot.float().numpy() for epoch, snapshot in self.snapshots.items()}
        labels = validation.labels[flows_to_map(validation.labels)]
        maps = embedding_maps(embeddings, labels, self.classes, monitor.history)
        return Insights(figures=[recall_by_epoch(monitor.history), *maps])


def roughness(represented: Tensor, linked: Tensor) -> Tensor:
    """The paper's eq. 26: half the mean squared distance between the two ends of an edge."""
    return (represented.diff(dim=0).square().sum(dim=1) * linked).sum() / (2 * linked.sum().clamp(min=1))
