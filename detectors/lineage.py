"""The terms on which a neural model can go on learning from another dataset."""

from dataclasses import replace

from detectors.catalog import find_detector
from detectors.errors import UnsuitableError
from detectors.flows.manifest import Manifest
from detectors.protocol.features import match_features
from detectors.protocol.labels import ATTACK
from detectors.protocol.options import Protocol
from detectors.protocol.plan import Plan
from detectors.protocol.summary import PartCounts, PlanSummary
from detectors.trained import ModelCard
from detectors.training.options import Options, TrainingOptions

CHANGEABLE = [name for name in TrainingOptions.model_fields if name != "scaling"]
"""The options that shape training, and neither the network nor its inputs."""


def continued_card(
    parent: ModelCard, options: Options, seed: int, manifest: Manifest, protocol: Protocol, plan: PlanSummary
) -> ModelCard:
    """The child keeps its parent's network, classes and preprocessing. Anything else is refused."""
    if not find_detector(parent.detector).is_neural:
        raise UnsuitableError(f"Only neural detectors can go on learning, and {parent.detector} is none.")
    if parent.has_learned_from(manifest):
        raise UnsuitableError(
            "The model has already learned from this dataset, perhaps from what would now be test flows. "
            "Continue on another, or train a new model."
        )
    if protocol.hold_out in parent.classes or (protocol.hold_out and ATTACK in parent.classes):
        raise UnsuitableError(
            f"{protocol.hold_out} cannot be held out: the model may have learned it already."
        )
    chosen = options.model_dump(mode="json")
    fixed = [name for name in chosen if name not in CHANGEABLE and chosen[name] != parent.options.get(name)]
    if fixed:
        raise UnsuitableError(f"A trained model's {', '.join(fixed)} cannot change.")
    used = match_features(parent.encoder.features, manifest).values()
    if set(used) != set(plan.features):
        raise UnsuitableError(f"The protocol must offer exactly the model's features: {', '.join(used)}.")
    if new := [name for name, counts in plan.counts.items() if counts.train and name not in parent.classes]:
        raise UnsuitableError(
            f"The model has no output for {', '.join(new)}. Map those labels to its classes "
            f"({', '.join(parent.classes)}) or leave them out, or train a new model."
        )
    return parent.model_copy(update={"options": chosen, "seed": seed, "protocol": protocol})


def with_classes_of(card: ModelCard, plan: Plan) -> Plan:
    """A child can still name a class that its new dataset lacks, and is then wrong."""
    summary = plan.summary
    lacking = [name for name in card.classes if name not in summary.classes]
    widened = {
        "classes": summary.classes + lacking,
        "benign": summary.benign + [name for name in lacking if name in card.benign],
        "counts": summary.counts | dict.fromkeys(lacking, PartCounts(train=0, validation=0, test=0)),
    }
    return replace(plan, summary=summary.model_copy(update=widened))
