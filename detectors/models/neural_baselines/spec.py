"""The neural baselines' options."""

from pydantic import Field

from detectors.models.spec import DetectorSpec
from detectors.models.window_options import (
    ProjectionLayers,
    ProjectionWidth,
    SequenceBudget,
    WindowOptions,
    window_needs,
)
from detectors.training.options import Dropout, Width

DETECTORS = "detectors.models.neural_baselines.detector"


class MlpOptions(SequenceBudget):
    layers: int = Field(3, ge=1, le=16, description="Hidden layers.")
    width: Width = 128
    dropout: Dropout = 0.1


class SequenceOptions(WindowOptions):
    width: Width = 64
    projection_layers: ProjectionLayers = 1
    projection_width: ProjectionWidth = 64
    dropout: Dropout = 0.1


def _over_windows(name: str, title: str, implementation: str, summary: str) -> DetectorSpec[SequenceOptions]:
    return DetectorSpec(
        name=name,
        title=title,
        summary=summary,
        kind="neural baseline",
        implementation=f"{DETECTORS}:{implementation}",
        options=SequenceOptions,
        needs=window_needs,
    )


MLP = DetectorSpec(
    name="mlp",
    title="MLP",
    summary="A multilayer perceptron on each flow's own features.",
    kind="neural baseline",
    implementation=f"{DETECTORS}:Mlp",
    options=MlpOptions,
)
CNN = _over_windows("cnn", "1-D CNN", "Cnn", "Two convolutions along a window of recent flows, then pooling.")
RNN = _over_windows("rnn", "RNN", "Rnn", "A plain recurrent network over a window of recent flows.")
LSTM = _over_windows("lstm", "LSTM", "Lstm", "An LSTM over a window of recent flows.")
GRU = _over_windows("gru", "GRU", "Gru", "A GRU over a window of recent flows.")
CNN_BILSTM = _over_windows(
    "cnn-bilstm", "CNN-BiLSTM", "CnnBilstm", "A convolution along recent flows, read both ways by LSTMs."
)
