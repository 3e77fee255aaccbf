"""DySAT on the shared training loop."""

from detectors.models.dysat.batches import DysatBatcher
from detectors.models.dysat.network import DysatNetwork
from detectors.models.dysat.spec import DysatOptions
from detectors.models.neural import NeuralDetector
from detectors.protocol.flows import Flows


class Dysat(NeuralDetector[DysatOptions]):
    def build(self) -> DysatNetwork:
        return DysatNetwork(self.shape, self.options)

    def batcher(self, flows: Flows) -> DysatBatcher:
        return DysatBatcher(flows, self.device, self.shape, self.options)
