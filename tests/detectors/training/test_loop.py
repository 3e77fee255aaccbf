import pytest
from torch import nn

from detectors.catalog import CATALOG
from detectors.errors import TrainingError
from detectors.evaluation.metrics import best_epoch, judge_epoch
from detectors.models.layers.flow_input import FlowInput
from detectors.models.neural import NeuralDetector
from detectors.pipeline import prepare
from detectors.protocol.options import Protocol
from detectors.protocol.plan import plan_for
from detectors.training.monitor import Monitor
from detectors.training.options import TrainingOptions
from tests.detectors.tables import easy_flows, table_of


class Linear(NeuralDetector):
    def build(self):
        flow_input = FlowInput(self.shape)
        return nn.Sequential(flow_input, nn.Linear(flow_input.width, len(self.classes)))


class Forgetful(Linear):
    """Unlearns from its fourth epoch on."""

    def loss(self, batch, labels, criterion):
        self.steps = getattr(self, "steps", 0) + 1
        return super().loss(batch, labels, criterion) * (1 if self.steps <= 30 else -1)


class Diverging(Linear):
    def loss(self, batch, labels, criterion):
        return super().loss(batch, labels, criterion) / 0


def fit(detector_class, **options):
    table, spec = table_of(easy_flows()), CATALOG["stegcn"]
    model, stages = prepare(table, plan_for(table, Protocol()), spec, spec.resolve(), 0, "cpu")
    detector = detector_class(TrainingOptions(**options), model.detector.shape, 0, "cpu")
    detector.fit(stages.train, stages.validation, monitor := Monitor())
    return detector, stages.validation, monitor.history


def test_training_stops_early_and_goes_back_to_its_best_epoch():
    detector, validation, history = fit(
        Forgetful, epochs=50, patience=3, learning_rate=0.1, schedule="constant"
    )
    best = best_epoch(history)
    assert len(history) < 10
    assert history[-1].validation_macro_f1 < best.validation_macro_f1
    kept = judge_epoch(
        best.epoch, best.loss, validation.labels, detector.predict(validation), detector.classes
    )
    assert kept == best


def test_a_loss_that_is_not_finite_ends_the_run_with_its_cause():
    with pytest.raises(TrainingError, match="finite number in epoch 1"):
        fit(Diverging)
