"""What scoring a dataset with a model comes to: whether they fit, and by which classes it is judged."""

import hashlib
import json
from dataclasses import dataclass

import numpy as np
import polars as pl

from detectors.arrays import Integers
from detectors.catalog import find_detector
from detectors.errors import UnsuitableError
from detectors.flows.columns import BENIGN, LABEL, TIME
from detectors.flows.manifest import Finding, Manifest
from detectors.flows.table import FlowTable
from detectors.protocol.cutting import Part
from detectors.protocol.features import match_features
from detectors.protocol.labels import ATTACK, Grouping, class_of_each_label
from detectors.protocol.options import Protocol
from detectors.protocol.plan import NO_CLASS, Plan, benign_per_hour, clock
from detectors.protocol.summary import PartCounts, PlanSummary, SplitSummary
from detectors.trained import ModelCard


@dataclass(frozen=True)
class ScoringPlan(Plan):
    """Every flow is a test flow. Those without a label have `NO_CLASS`, and are scored but not judged."""

    truth: pl.Series
    """Each row's class by the model's grouping, even where it is judged only as an attack."""
    unseen: list[str]
    """The attack classes that the model does not know."""

    @property
    def is_labelled(self) -> bool:
        return self.summary.split.test > 0


def check_fit(card: ModelCard, manifest: Manifest) -> None:
    """Refuses, by name, what the model needs and the dataset lacks."""
    if not card.benign:
        raise UnsuitableError("This model knows no benign class, so it would raise an alert for every flow.")
    match_features(card.encoder.features, manifest)
    spec = find_detector(card.detector)
    spec.check(spec.resolve(changes=card.options), manifest, card.protocol, can_change=False)


def plan_scoring(card: ModelCard, table: FlowTable) -> ScoringPlan:
    manifest = table.manifest
    check_fit(card, manifest)
    in_order = card.protocol.rows_in_order and not manifest.is_sorted_by_label
    protocol = Protocol(features=card.protocol.features, rows_in_order=in_order)
    # Flows that it has learned from would flatter a model, so its own dataset counts as unlabelled.
    is_own = card.has_learned_from(manifest)
    class_of = {} if is_own else _class_of(card, manifest)
    unseen = sorted(set(class_of.values()) - set(card.classes))
    grouping = _grouping(card, class_of, unseen)

    numbers = {label: grouping.classes.index(name) for label, name in grouping.class_of.items()}
    flows = table.flows.select(
        clock(manifest, protocol),
        truth=pl.col(LABEL).replace_strict(class_of, default=None, return_dtype=pl.String),
        label=pl.col(LABEL).replace_strict(numbers, default=NO_CLASS, return_dtype=pl.Int16),
    ).collect()
    order = flows.select(pl.arg_sort_by(TIME, nulls_last=True, maintain_order=True)).to_series().to_numpy()
    labels = flows["label"].to_numpy()
    summary = _summarise(labels, grouping, card, manifest, _findings(unseen, is_own))
    if manifest.has_time:
        is_benign = (labels != NO_CLASS) & (labels < len(grouping.benign))
        summary.benign_flows_per_hour = benign_per_hour(flows[TIME][order], is_benign[order])
    return ScoringPlan(
        protocol=protocol,
        features=card.encoder.features,
        order=order,
        labels=labels,
        parts=np.full(len(labels), Part.TEST, np.int8),
        beyond_cap=np.zeros(len(labels), bool),
        seen_at_test=np.ones(len(labels), bool),
        summary=summary,
        truth=flows["truth"],
        unseen=unseen,
    )


def _class_of(card: ModelCard, manifest: Manifest) -> dict[str, str]:
    """Any benign label counts as benign, whatever the model's own dataset called such flows."""
    return {
        label: card.benign[0] if manifest.families[label] == BENIGN and name not in card.classes else name
        for label, name in class_of_each_label(manifest, card.protocol.labels).items()
    }


def _grouping(card: ModelCard, class_of: dict[str, str], unseen: list[str]) -> Grouping:
    """A model cannot name a class that it never saw, but it can catch it. Then only catching is judged."""
    if not unseen:
        return Grouping(class_of, card.classes, card.benign)
    binary = {label: BENIGN if name in card.benign else ATTACK for label, name in class_of.items()}
    return Grouping(binary, [BENIGN, ATTACK], [BENIGN])


def _findings(unseen: list[str], is_own: bool) -> list[Finding]:
    if is_own:
        message = "The model was trained on this dataset, or part of it, so it is not judged on it."
        return [Finding(code="own_dataset", message=message)]
    if unseen:
        message = f"The model never saw {', '.join(unseen)}, so it is judged on attack against benign."
        return [Finding(code="unseen_classes", message=message, classes=unseen)]
    return []


def _summarise(
    labels: Integers, grouping: Grouping, card: ModelCard, manifest: Manifest, findings: list[Finding]
) -> PlanSummary:
    counts = np.bincount(labels[labels != NO_CLASS], minlength=len(grouping.classes))
    digest = hashlib.sha256(json.dumps(["scored", grouping.classes]).encode() + labels.tobytes())
    return PlanSummary(
        classes=grouping.classes,
        benign=grouping.benign,
        counts={
            name: PartCounts(train=0, validation=0, test=count)
            for name, count in zip(grouping.classes, counts, strict=True)
        },
        split=SplitSummary(
            kind="given",
            reason="Every labelled flow is a test flow for a model that was trained elsewhere.",
            fingerprint=digest.hexdigest(),
            train=0,
            validation=0,
            test=counts.sum(),
        ),
        features=card.encoder.features.names,
        test_rows_in_training=None,
        benign_flows_per_hour=None,
        findings=findings,
        synthetic=manifest.synthetic,
    )
