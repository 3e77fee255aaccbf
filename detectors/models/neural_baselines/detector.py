"""The neural baselines as detectors."""

from abc import abstractmethod

from torch import nn

from detectors.models.layers.recurrent import Bidirectional, Recurrent
from detectors.models.neural import NeuralDetector
from detectors.models.neural_baselines.networks import (
    Convolution,
    ConvolutionalReader,
    Reader,
    RecurrentReader,
    SequenceNetwork,
    perceptron,
)
from detectors.models.neural_baselines.spec import MlpOptions, SequenceOptions
from detectors.models.windowed import WindowDetector


class Mlp(NeuralDetector[MlpOptions]):
    def build(self) -> nn.Module:
        return perceptron(self.options, self.shape)


class SequenceBaseline(WindowDetector[SequenceOptions]):
    def build(self) -> nn.Module:
        return SequenceNetwork(self.options, self.shape, self.reader)

    @abstractmethod
    def reader(self, inputs: int, width: int) -> Reader:
        """The layers that turn a window's steps into one vector."""


class Cnn(SequenceBaseline):
    def reader(self, inputs: int, width: int) -> Reader:
        return ConvolutionalReader(inputs, width)


class Rnn(SequenceBaseline):
    def reader(self, inputs: int, width: int) -> Reader:
        return RecurrentReader(Recurrent(nn.RNN, inputs, width))


class Lstm(SequenceBaseline):
    def reader(self, inputs: int, width: int) -> Reader:
        return RecurrentReader(Recurrent(nn.LSTM, inputs, width))


class Gru(SequenceBaseline):
    def reader(self, inputs: int, width: int) -> Reader:
        return RecurrentReader(Recurrent(nn.GRU, inputs, width))


class CnnBilstm(SequenceBaseline):
    def reader(self, inputs: int, width: int) -> Reader:
        return RecurrentReader(Bidirectional(nn.LSTM, width, width // 2), Convolution(inputs, width))
