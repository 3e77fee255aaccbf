"""The clock modules, computed one after another, each over its own ticks only.

A module hears only itself and those before it in the direction of flow. Once those have run, all that
reaches it from outside is known for every tick, and takes one multiplication. Tensors here are
(steps, windows, ...), and every clock ticks on the last step.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn


class ClockModule(nn.Module):
    """Each weight holds the candidate's rows, then the update gate's."""

    def __init__(self, period: int, inputs: int, width: int) -> None:
        super().__init__()
        self.period = period
        self.incoming = nn.Linear(inputs, 2 * width)
        self.recurrent = nn.Linear(width, 2 * width, bias=False)

    def ticks(self, steps: int) -> slice:
        return slice((steps - 1) % self.period, steps, self.period)

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        """The state before the first step and after each, from the inputs at the module's ticks alone."""
        steps = len(mask)
        ticks = self.ticks(steps)
        state = inputs.new_zeros(inputs.shape[1], self.recurrent.in_features)
        states = [state] * (ticks.start + 1)
        for incoming, is_flow in zip(self.incoming(inputs), mask[ticks, :, None], strict=True):
            candidate, gate = torch.addmm(incoming, state, self.recurrent.weight.T).chunk(2, dim=1)
            # tanh is several times slower on a strided view.
            state = torch.lerp(state, candidate.contiguous().tanh(), gate.sigmoid() * is_flow)
            states += [state] * self.period
        return torch.stack(states[: steps + 1])


class Clockwork(nn.Module):
    def __init__(self, periods: Sequence[int], inputs: int, width: int, slow_to_fast: bool) -> None:
        super().__init__()
        self.sequence = sorted(range(len(periods)), reverse=slow_to_fast)
        self.clocks = [
            ClockModule(period, inputs + width * self.sequence.index(number), width)
            for number, period in enumerate(periods)
        ]
        self.layers = nn.ModuleList(self.clocks)

    def forward(self, steps: Tensor, mask: Tensor) -> list[Tensor]:
        """Each module's state after each step, fastest module first."""
        states: dict[int, Tensor] = {}
        for number in self.sequence:
            clock = self.clocks[number]
            ticks = clock.ticks(len(steps))
            # Entry t of a module's states is what it held before step t.
            inputs = torch.cat([heard[ticks] for heard in (steps, *states.values())], dim=2)
            states[number] = clock(inputs, mask)
        return [states[number][1:] for number in range(len(states))]
