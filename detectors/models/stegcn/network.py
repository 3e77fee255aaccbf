"""STEGCN's parts, joined."""

from torch import Tensor, nn

from detectors.models.detector import Shape
from detectors.models.layers.flow_input import FlowInput
from detectors.models.stegcn.adaptive_graph import AdaptiveGraph
from detectors.models.stegcn.batches import StegcnBatch, Subgraph
from detectors.models.stegcn.gcnii import Gcnii, Propagation
from detectors.models.stegcn.spec import StegcnOptions
from detectors.models.stegcn.temporal import MultiScaleGru


class StegcnNetwork(nn.Module):
    def __init__(self, shape: Shape, options: StegcnOptions) -> None:
        super().__init__()
        width = options.width
        scales = options.scales if options.multi_scale else [max(options.scales)]
        flow_input = FlowInput(shape)
        self.projection = nn.Sequential(
            flow_input, nn.Linear(flow_input.width, width), nn.LayerNorm(width), nn.ReLU()
        )
        self.gcnii = Gcnii(width, options.layers, options.alpha, options.identity_decay)
        self.norm = nn.LayerNorm(width)
        self.classifier = nn.Sequential(nn.Dropout(options.dropout), nn.Linear(width, len(shape.classes)))
        self.temporal = MultiScaleGru(width, scales) if options.gru else None
        self.adaptive = AdaptiveGraph(width, options.neighbours) if options.adaptive_graph else None
        self.adaptive_share = options.adaptive_share

    def forward(self, batch: StegcnBatch) -> Tensor:
        return self.classifier(self.represent(batch))

    def represent(self, batch: StegcnBatch) -> Tensor:
        spatial = self.embed(batch.graph)
        return spatial + self.temporal(spatial, batch.history) if self.temporal else spatial

    def embed(self, graph: Subgraph) -> Tensor:
        first = self.projection(graph.flows)
        return self.norm(self.gcnii(first, self._propagation(graph, first)).index_select(0, graph.wanted))

    def _propagation(self, graph: Subgraph, first: Tensor) -> Propagation:
        if not self.adaptive:
            return Propagation.of(graph.linked, graph.degree)
        learned = self.adaptive(first, graph.blocks)
        shortcuts = learned._replace(weights=self.adaptive_share * learned.weights)
        chain_share = 1 - self.adaptive_share
        return Propagation.of(chain_share * graph.linked, chain_share * graph.degree, shortcuts)
