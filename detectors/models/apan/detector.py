"""APAN on the shared training loop."""

from detectors.models.apan.batches import ApanBatcher
from detectors.models.apan.network import ApanNetwork
from detectors.models.apan.spec import ApanOptions
from detectors.models.neural import NeuralDetector
from detectors.protocol.flows import Flows


class Apan(NeuralDetector[ApanOptions]):
    # Each flow brings two mailboxes, and larger batches no longer fit the processor's cache.
    scoring_batch_size = 512

    def build(self) -> ApanNetwork:
        return ApanNetwork(self.shape, self.options)

    def batcher(self, flows: Flows) -> ApanBatcher:
        return ApanBatcher(flows, self.device, self.options)
