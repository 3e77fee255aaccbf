"""Which runs may be ranked together, and which of those may be averaged."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import Any, Self

from pydantic import BaseModel, Field

from webapp.experiments.models import Experiment, Origin, Run


class Setting(BaseModel):
    """The flows and classes on which runs were judged."""

    key: str = Field(description="Equal for runs that can be compared.")
    dataset: int
    title: str
    protocol: str

    @classmethod
    def of(cls, experiment: Experiment) -> Self:
        title, plan = experiment.dataset.name, experiment.plan
        if experiment.test_dataset:
            title += f", tested on {experiment.test_dataset.name}"
        split = f"{plan.split.kind} split" if plan.split.train else "scored whole"
        protocol = [split + (" (optimistic)" if plan.split.optimistic else "")]
        protocol += [f"{len(plan.classes)} classes", f"{plan.split.test:,} test flows"]
        if experiment.protocol.hold_out:
            protocol.append(f"{experiment.protocol.hold_out} held out")
        if plan.synthetic != "no":
            protocol.append("partly synthetic" if plan.synthetic == "partly" else "synthetic")
        return cls(
            key=setting_key(experiment),
            dataset=experiment.dataset_id,
            title=title,
            protocol=", ".join(protocol),
        )


def setting_key(experiment: Experiment) -> str:
    judged_on = (experiment.dataset_id, experiment.test_dataset_id, experiment.plan.split.fingerprint)
    return hashlib.sha256(repr(judged_on).encode()).hexdigest()[:16]


def comparable_groups(runs: Iterable[Run]) -> list[list[Run]]:
    groups = defaultdict(list)
    for run in runs:
        groups[setting_key(run.experiment)].append(run)
    return list(groups.values())


def variant_groups(runs: Iterable[Run], *, by_name: bool) -> list[list[Run]]:
    """Comparable runs that differ only in their seed, from whichever experiments, oldest variant first."""
    groups = defaultdict(list)
    for run in sorted(runs, key=lambda run: (run.variant_id, run.pk)):
        groups[_recipe(run), run.variant.name if by_name else ""].append(run)
    return list(groups.values())


def one_per_seed(runs: Iterable[Run]) -> list[Run]:
    """A seed that was run twice is no second sample. Its latest finished run counts."""
    by_seed = {run.seed: run for run in sorted(runs, key=lambda run: (run.is_finished, run.pk))}
    return [by_seed[seed] for seed in sorted(by_seed)]


def training_settings(run: Run) -> dict[str, Any]:
    """What a protocol can change about a model, while the test flows stay the same."""
    protocol = run.experiment.protocol
    return {
        "exclude": sorted(protocol.exclude),
        "max_training_flows_per_class": protocol.max_training_flows_per_class,
        "rows_in_order": protocol.rows_in_order,
    }


def _recipe(run: Run) -> Hashable:
    variant, protocol = run.variant, run.experiment.protocol
    if variant.origin != Origin.TRAINED or run.parent_id:
        return variant.pk  # Its options do not say what it has learned from.
    if variant.is_control:
        return variant.detector, protocol.max_training_flows_per_class
    recipe = [variant.detector, variant.options, protocol.features, training_settings(run)]
    return json.dumps(recipe, sort_keys=True)
