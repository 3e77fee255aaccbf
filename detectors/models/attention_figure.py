"""The figure of where in its windows a detector's attention falls, class by class."""

from collections.abc import Callable, Mapping

import torch
from torch import Tensor

from detectors.evaluation.figures import Lines, Series
from detectors.training.window_batching import WindowBatch


def attention_figure(samples: Mapping[str, WindowBatch], attention: Callable[[WindowBatch], Tensor]) -> Lines:
    return Lines(
        title="Attention over the window",
        caption="The mean over a sample of each class's test flows. Step 0 is the flow being judged. "
        "At 1, a step gets as much attention as if it were spread evenly over the window's flows.",
        x_title="Step",
        y_title="Relative attention",
        series=[_by_step(name, attention(batch), batch.mask) for name, batch in samples.items()],
    )


def _by_step(name: str, weights: Tensor, mask: Tensor) -> Series:
    # Plain weights would favour the last steps, which short windows have to themselves.
    relative = weights * mask.sum(dim=1, keepdim=True)
    means = relative.sum(dim=0) / mask.sum(dim=0)
    return Series(name=name, x=torch.arange(1 - len(means), 1).tolist(), y=means.tolist())
