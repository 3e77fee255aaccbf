"""A detector's probabilities for one stage's flows, set beside the truth."""

import platform
from dataclasses import dataclass
from importlib import metadata
from typing import Any, Self

import numpy as np
import polars as pl

from detectors.arrays import Floats, Integers, Mask
from detectors.errors import TrainingError
from detectors.evaluation.metrics import attack_score, evaluate
from detectors.evaluation.predictions import predictions_table
from detectors.evaluation.report import Mistake, RunReport
from detectors.evaluation.scores import Evaluation
from detectors.evaluation.subgraph import ScoredEdges
from detectors.flows.columns import DESTINATION, DESTINATION_PORT, SOURCE, TIME
from detectors.flows.manifest import Manifest
from detectors.protocol.flows import Flows
from detectors.protocol.plan import Plan
from detectors.protocol.summary import PlanSummary

MISTAKES_KEPT = 20
LIBRARIES = "flowjury numpy polars scikit-learn torch torch-geometric xgboost xgboost-cpu"


@dataclass(frozen=True)
class Verdicts:
    flows: Flows
    labels: Integers
    probabilities: Floats
    plan: PlanSummary

    @classmethod
    def of(cls, flows: Flows, predicted: Floats, learned: list[str], plan: Plan) -> Self:
        """`predicted` has a column for each learned class. The plan's other classes get 0."""
        is_whole = predicted.shape == (len(flows.judged), len(learned))
        if not (is_whole and np.allclose(predicted.sum(axis=1), 1, atol=1e-3)):
            raise TrainingError("The detector did not give every flow probabilities that sum to 1.")
        classes = plan.summary.classes
        probabilities = np.zeros((len(predicted), len(classes)), np.float32)
        probabilities[:, [classes.index(name) for name in learned]] = predicted
        return cls(flows, plan.labels[flows.rows[flows.judged]], probabilities, plan.summary)

    @property
    def is_attack(self) -> Mask:
        return ~self._is_benign_class[self.labels]

    @property
    def is_flagged(self) -> Mask:
        return ~self._is_benign_class[self.probabilities.argmax(axis=1)]

    @property
    def attack_scores(self) -> Floats:
        return attack_score(self.probabilities, self._is_benign_class)

    def evaluation(self) -> Evaluation:
        counted = self._counted
        return evaluate(
            self.labels[counted], self.probabilities[counted], self.plan.classes, self.plan.benign
        )

    def share_flagged(self, classes: list[str]) -> dict[str, float]:
        """For each of these that is an attack and has flows, the share of them taken for any attack."""
        flagged = self.is_flagged
        members = {
            name: self.labels == self.plan.classes.index(name)
            for name in classes
            if name not in self.plan.benign
        }
        return {name: float(flagged[flows].mean()) for name, flows in members.items() if flows.any()}

    def edges(self) -> ScoredEdges:
        return ScoredEdges.of(self.flows, self.attack_scores, self.is_attack)

    def table(self) -> pl.DataFrame:
        rows = self.flows.rows[self.flows.judged]
        return predictions_table(rows, self.labels, self.probabilities, self.plan.classes)

    def report(self, manifest: Manifest, **about_the_run: Any) -> RunReport:
        evaluation = self.evaluation()
        rate, benign = evaluation.metrics.false_positive_rate, self.plan.benign_flows_per_hour
        from_the_verdicts = dict(evaluation) | {
            "split": self.plan.split,
            "benign": self.plan.benign,
            "features": self.plan.features,
            "false_alerts_per_hour": None if rate is None or benign is None else rate * benign,
            "mistakes": self._mistakes(manifest.has_time),
            "versions": versions(),
        }
        return RunReport(**from_the_verdicts, **about_the_run)

    @property
    def _is_benign_class(self) -> Mask:
        return np.isin(self.plan.classes, self.plan.benign)

    @property
    def _counted(self) -> Mask:
        """Not held-out attacks: catching one would count against the class that was named for it."""
        return np.array([name != self.plan.held_out for name in self.plan.classes])[self.labels]

    def _mistakes(self, has_time: bool) -> list[Mistake]:
        predicted, confidence = self.probabilities.argmax(axis=1), self.probabilities.max(axis=1)
        wrong = np.flatnonzero((predicted != self.labels) & self._counted)
        worst = wrong[np.argsort(-confidence[wrong], kind="stable")[:MISTAKES_KEPT]]
        positions = self.flows.judged[worst]
        return [
            Mistake(
                row=self.flows.rows[position],
                label=self.plan.classes[self.labels[at]],
                predicted=self.plan.classes[predicted[at]],
                probability=confidence[at],
                time=keys[TIME] if has_time else None,
                source=keys[SOURCE],
                destination=keys[DESTINATION],
                destination_port=keys[DESTINATION_PORT],
            )
            for at, position, keys in zip(
                worst, positions, self.flows.keys[positions].to_dicts(), strict=True
            )
        ]


def versions() -> dict[str, str]:
    installed = {
        name: found.version for name in LIBRARIES.split() for found in metadata.distributions(name=name)
    }
    return {"python": platform.python_version(), **installed}
