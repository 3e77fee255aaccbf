"""Explains one verdict, as a record that can be filed with an incident."""

import hashlib
from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np
import polars as pl
from pydantic import BaseModel

from detectors.errors import UnsuitableError
from detectors.evaluation.attribution import Attribution
from detectors.evaluation.flow_keys import FlowKeys
from detectors.evaluation.metrics import attack_score
from detectors.evaluation.verdicts import versions
from detectors.flows import columns
from detectors.flows.table import FlowTable
from detectors.protocol.cutting import Part
from detectors.protocol.features import FeatureSet, feature_columns
from detectors.protocol.flows import Flows
from detectors.protocol.plan import Plan
from detectors.protocol.task import stages_for
from detectors.trained import Model

EARLIER_FLOWS = 10


class RecordedFlow(FlowKeys):
    features: dict[str, float | str | None]


class Evidence(BaseModel):
    version: Literal[1] = 1
    flow: RecordedFlow
    earlier_flows: list[RecordedFlow]
    """The latest of the same source, oldest first. A detector's own context may be wider or narrower."""
    predicted: str
    probabilities: dict[str, float]
    attack_score: float
    attribution: Attribution
    """Its largest contributions come first."""
    detector: str
    model_sha256: str
    dataset_hash: str
    files: list[str]
    versions: dict[str, str]


def explain_flow(model_file: Path, table: FlowTable, plan: Plan, row: int) -> Evidence:
    """`plan` is that of the model's run, or of a scoring. `row` is as in the predictions."""
    if not (0 <= row < len(plan.parts) and plan.parts[row] == Part.TEST):
        raise UnsuitableError(f"Row {row} is not one of the flows that were judged here.")
    model = Model.load(model_file)
    card = model.card
    test = stages_for(table, plan, card.encoder, card.classes).test
    position = int(np.flatnonzero(test.rows == row)[0])
    alone = replace(test, judged=np.array([position]))
    attribution = model.detector.explain(alone, 0)
    by_size = sorted(attribution.contributions.items(), key=lambda item: -abs(item[1]))
    probabilities = model.detector.predict(alone)
    *earlier, flow = _recorded(table, card.encoder.features, _with_earlier(test, position))
    return Evidence(
        flow=flow,
        earlier_flows=earlier,
        predicted=card.classes[probabilities.argmax()],
        probabilities=dict(zip(card.classes, probabilities[0].tolist(), strict=True)),
        attack_score=attack_score(probabilities, np.isin(card.classes, card.benign))[0],
        attribution=attribution.model_copy(update={"contributions": dict(by_size)}),
        detector=card.detector,
        model_sha256=hashlib.sha256(model_file.read_bytes()).hexdigest(),
        dataset_hash=table.manifest.hash,
        files=[file.name for file in table.manifest.files],
        versions=versions(),
    )


def _with_earlier(flows: Flows, position: int) -> list[int]:
    sources = flows.groups([columns.SOURCE])
    same = np.flatnonzero(sources[: position + 1] == sources[position])
    return flows.rows[same[-EARLIER_FLOWS - 1 :]].tolist()


def _recorded(table: FlowTable, features: FeatureSet, rows: list[int]) -> list[RecordedFlow]:
    recorded = table.flows.select(
        **columns.PLAIN_NAMES, features=pl.struct(feature_columns(features, table.manifest))
    ).with_row_index("row")
    by_row = recorded.filter(pl.col("row").is_in(rows)).collect().rows_by_key("row", named=True, unique=True)
    return [RecordedFlow(row=row, **by_row[row]) for row in rows]
