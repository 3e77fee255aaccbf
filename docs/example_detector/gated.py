from gated_spec import GatedOptions
from torch import nn

from detectors.models.layers.flow_input import FlowInput
from detectors.models.neural import NeuralDetector


class Gated(NeuralDetector[GatedOptions]):
    def build(self) -> nn.Module:
        flow, width = FlowInput(self.shape), self.options.width
        gated = nn.Sequential(nn.Linear(flow.width, 2 * width), nn.GLU())
        return nn.Sequential(flow, gated, nn.Linear(width, len(self.classes)))
