"""A detector's probabilities for one stage's flows, set beside the truth."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from detectors.arrays import Floats, Integers
from detectors.errors import TrainingError
from detectors.evaluation.metrics import attack_score, evaluate
from detectors.evaluation.predictions import predictions_table
from detectors.evaluation.report import Mistake
from detectors.evaluation.scores import Evaluation
from detectors.evaluation.subgraph import ScoredEdges
from detectors.flows.columns import DESTINATION, DESTINATION_PORT, SOURCE, TIME
from detectors.protocol.flows import Flows
from detectors.protocol.plan import Plan

MISTAKES_KEPT = 20


@dataclass(frozen=True)
class Verdicts:
    flows: Flows
    labels: Integers
    probabilities: Floats
    classes: list[str]
    benign: list[str]

    @classmethod
    def of(cls, flows: Flows, predicted: Floats, learned: list[str], plan: Plan) -> Self:
        """`predicted` has a column for each learned class. The plan's other classes get 0."""
        is_whole = predicted.shape == (len(flows.judged), len(learned))
        if not (is_whole and np.allclose(predicted.sum(axis=1), 1, atol=1e-3)):
            raise TrainingError("The detector did not give every flow probabilities that sum to 1.")
        classes = plan.summary.classes
        probabilities = np.zeros((len(predicted), len(classes)), np.float32)
        probabilities[:, [classes.index(name) for name in learned]] = predicted
        return cls(flows, plan.labels[flows.rows[flows.judged]], probabilities, classes, plan.summary.benign)

    def evaluation(self) -> Evaluation:
        return evaluate(self.labels, self.probabilities, self.classes, self.benign)

    def edges(self) -> ScoredEdges:
        is_benign = np.isin(self.classes, self.benign)
        return ScoredEdges.of(
            self.flows, attack_score(self.probabilities, is_benign), ~is_benign[self.labels]
        )

    def mistakes(self, has_time: bool) -> list[Mistake]:
        predicted, confidence = self.probabilities.argmax(axis=1), self.probabilities.max(axis=1)
        wrong = np.flatnonzero(predicted != self.labels)
        worst = wrong[np.argsort(-confidence[wrong], kind="stable")[:MISTAKES_KEPT]]
        positions = self.flows.judged[worst]
        return [
            Mistake(
                row=self.flows.rows[position],
                label=self.classes[self.labels[at]],
                predicted=self.classes[predicted[at]],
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

    def table(self) -> pl.DataFrame:
        rows = self.flows.rows[self.flows.judged]
        return predictions_table(rows, self.labels, self.probabilities, self.classes)
