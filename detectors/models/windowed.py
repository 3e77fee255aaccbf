"""The base of the detectors that judge a flow by its window."""

from typing import TypeVar

from detectors.evaluation.report import Insights
from detectors.flows.columns import SOURCE
from detectors.models.neural import NeuralDetector
from detectors.models.window_options import WindowOptions
from detectors.protocol.flows import Flows
from detectors.training.monitor import Monitor
from detectors.training.window_batching import WindowBatcher

WindowOptionsT = TypeVar("WindowOptionsT", bound=WindowOptions)


class WindowDetector(NeuralDetector[WindowOptionsT]):
    # Each flow brings its whole window, and larger batches fall out of the processor's cache.
    scoring_batch_size = 512

    def batcher(self, flows: Flows) -> WindowBatcher:
        return WindowBatcher(flows, self.device, self.options.window, self.options.order)

    def insights(self, validation: Flows, test: Flows, monitor: Monitor) -> Insights:
        if self.options.window > 1 and self.options.order == "source" and test.keys[SOURCE].is_null().all():
            return Insights(notes=["The dataset has no hosts, so windows are ordered by time alone."])
        return Insights()
