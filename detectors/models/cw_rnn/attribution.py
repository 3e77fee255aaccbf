"""Divides a verdict among inputs and modules by integrated gradients (Sundararajan et al., ICML 2017).

The window is faded in from neutral flows, and each input is credited with the change in log-odds that its
own movement causes. Crediting the modules' pooled states along the same path gives their conductance
(Dhamdhere et al., ICLR 2019). Either way, the credits add up to the whole change.
"""

import copy
from dataclasses import dataclass

import torch
from torch import Tensor

from detectors.arrays import Floats
from detectors.models.cw_rnn.network import CwRnnNetwork, Summary
from detectors.training.losses import to_probabilities
from detectors.training.options import Loss

PIECES = (1, 4, 16, 64)
"""The path is cut ever finer, until the credits add up to within `TOLERANCE` in log-odds."""
TOLERANCE = 1e-3
STEPS_PER_PIECE = 128


@dataclass(frozen=True)
class Attribution:
    verdict: int
    probability: float
    log_odds: float
    neutral_log_odds: float
    inputs: Floats
    """(steps, inputs)"""
    modules: Floats
    attention: Floats


class Attributor:
    def __init__(self, network: CwRnnNetwork, loss: Loss) -> None:
        # A sure verdict leaves the other classes probabilities too small for single precision.
        self.network = copy.deepcopy(network).double().eval().requires_grad_(False)
        self.loss = loss

    def attribute(self, window: Tensor) -> Attribution:
        """`window` is (steps, inputs), with its categories embedded and no padding."""
        window = window.detach().double()
        ends = self._read(torch.stack([torch.zeros_like(window), window]))
        probabilities = self._probabilities(ends)
        verdict = int(probabilities[1].argmax())
        neutral_log_odds, log_odds = _log_odds(probabilities, verdict).tolist()
        for pieces in PIECES:
            inputs, modules = self._integrate(window, verdict, pieces)
            if all(abs(part.sum() - log_odds + neutral_log_odds) < TOLERANCE for part in (inputs, modules)):
                break
        return Attribution(
            verdict=verdict,
            probability=probabilities[1, verdict].item(),
            log_odds=log_odds,
            neutral_log_odds=neutral_log_odds,
            inputs=inputs.cpu().numpy(),
            modules=modules.cpu().numpy(),
            attention=ends.attention[1].cpu().numpy(),
        )

    def _integrate(self, window: Tensor, verdict: int, pieces: int) -> tuple[Tensor, Tensor]:
        # A layer norm turns fastest where its input is near 0, so the points are closest there.
        fractions = torch.linspace(0, 1, pieces * STEPS_PER_PIECE + 1).to(window) ** 2
        inputs, modules = [], []
        for piece in fractions.unfold(0, STEPS_PER_PIECE + 1, STEPS_PER_PIECE):
            faded = (piece[:, None, None] * window).requires_grad_()
            summary = self._read(faded)
            log_odds = _log_odds(self._probabilities(summary), verdict)
            by_input, by_module = torch.autograd.grad(log_odds.sum(), [faded, summary.modules])
            inputs.append(torch.trapezoid(by_input, faded.detach(), dim=0))
            modules.append(torch.trapezoid(by_module, summary.modules.detach(), dim=0).sum(dim=1))
        return torch.stack(inputs).sum(dim=0), torch.stack(modules).sum(dim=0)

    def _read(self, windows: Tensor) -> Summary:
        mask = windows.new_ones(windows.shape[:2], dtype=torch.bool)
        return self.network.read(self.network.projection(windows), mask)

    def _probabilities(self, summary: Summary) -> Tensor:
        return to_probabilities(self.loss, self.network.classify(summary.modules))


def _log_odds(probabilities: Tensor, verdict: int) -> Tensor:
    others = probabilities[:, :verdict].sum(dim=1) + probabilities[:, verdict + 1 :].sum(dim=1)
    return probabilities[:, verdict].log() - others.log()
