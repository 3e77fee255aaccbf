"""Judges the forecast against the simplest rival: that each flow is the same as the last."""

import math

import numpy as np
import torch
from torch import Tensor

from detectors.evaluation.figures import Table
from detectors.evaluation.report import Insights
from detectors.models.image_gat.batches import ImageBatch, ImageBatcher
from detectors.models.image_gat.evolution import value_of
from detectors.models.image_gat.network import ImageGatNetwork
from detectors.models.image_gat.tasks import Task
from detectors.protocol.encoding import UNSEEN
from detectors.training.batching import chunks

MOST_FLOWS = 20_000
NOTHING_TO_FORECAST = "The features hold no protocol, state or size, so the BiGRU has nothing to forecast."


@torch.no_grad()
def forecast_insights(network: ImageGatNetwork, test: ImageBatcher, batch_size: int) -> Insights:
    followers = np.flatnonzero(test.windows.lengths[test.flows.judged] > 1)
    if network.evolution is None or not len(followers):
        return Insights()
    if not (tasks := network.evolution.tasks):
        return Insights(notes=[NOTHING_TO_FORECAST])
    network.eval()
    targets = followers[:: math.ceil(len(followers) / MOST_FLOWS)]
    totals = sum(_totals(network, tasks, test.batch(part)) for part in chunks(targets, batch_size))
    scores = dict(zip(tasks, np.divide(totals, len(targets)).tolist(), strict=True))
    table = Table(
        title="Protocol forecast",
        caption=f"On {len(targets):,} test flows that follow another. "
        "A size's error is the mean absolute one, after scaling: lower is better.",
        columns=["Task", "Feature", "Measure", "Forecast", "Same as the last flow"],
        rows=[[task.name, task.feature, _measure(task), *pair] for task, pair in scores.items()],
    )
    own_metrics = {f"{task.name} forecast {_measure(task)}": pair[0] for task, pair in scores.items()}
    return Insights(own_metrics=own_metrics, figures=[table])


def _totals(network: ImageGatNetwork, tasks: list[Task], batch: ImageBatch) -> np.ndarray:
    """A row for each task: the score of the forecast, and of repeating the last flow, summed over windows."""
    rows = []
    for task, forecast in zip(tasks, network.all_tasks(batch)[1], strict=True):
        truth, last = value_of(task, batch.flows_at(-1)), value_of(task, batch.flows_at(-2))
        rows.append([_score(task, forecast.guess, truth), _score(task, last, truth)])
    return np.array(rows)


def _score(task: Task, guess: Tensor, truth: Tensor) -> float:
    # All unseen values share a code, so matching it is no hit.
    each = (guess == truth) & (truth != UNSEEN) if task.codes else (guess - truth).abs()
    return each.sum().item()


def _measure(task: Task) -> str:
    return "accuracy" if task.codes else "error"
