"""Traces a saved model's verdict on one test flow to features, time steps and modules."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from detectors.arrays import Floats, Integers
from detectors.errors import UnsuitableError
from detectors.evaluation.trace import TRACEABLE_DETECTORS, Share, Step, Trace
from detectors.flows import columns
from detectors.flows.table import FlowTable
from detectors.models.cw_rnn.attribution import Attribution, Attributor
from detectors.models.cw_rnn.detector import CwRnn
from detectors.models.layers.flow_input import EMBEDDING_WIDTH
from detectors.protocol.cutting import Part
from detectors.protocol.encoding import Encoder
from detectors.protocol.features import feature_columns
from detectors.protocol.plan import Plan
from detectors.protocol.task import stages_for
from detectors.trained import Model


def trace_flow(model: Model, table: FlowTable, plan: Plan, row: int) -> Trace:
    """`table` and `plan` are those of the model's run, and `row` is as in its predictions."""
    detector, card = model.detector, model.card
    if not isinstance(detector, CwRnn):
        traceable = ", ".join(TRACEABLE_DETECTORS)
        raise UnsuitableError(f"The verdicts of {card.detector} cannot be traced. Those of {traceable} can.")
    if not (0 <= row < len(plan.parts) and plan.parts[row] == Part.TEST):
        raise UnsuitableError(f"Row {row} is not one of this run's test flows.")

    test = stages_for(table, plan, card.encoder, card.classes).test
    batch = detector.batcher(test).batch(np.flatnonzero(test.rows[test.judged] == row))
    window = batch.spread(detector.network.input(batch.flows))[0]
    attribution = Attributor(detector.network, detector.options.loss).attribute(window)
    features, contributions = _by_feature(attribution.inputs, card.encoder)
    return Trace(
        row=row,
        label=plan.summary.classes[plan.labels[row]],
        predicted=card.classes[attribution.verdict],
        probability=attribution.probability,
        log_odds=attribution.log_odds,
        neutral_log_odds=attribution.neutral_log_odds,
        features=_shares(features, contributions.sum(axis=0)),
        steps=_steps(table, card.encoder, test.rows[batch.positions], features, contributions, attribution),
        modules=_shares(detector.options.module_names(), attribution.modules),
    )


def _by_feature(by_input: Floats, encoder: Encoder) -> tuple[list[str], Floats]:
    """Adds up each feature's inputs, such as the axes of its embedding. The largest feature comes first."""
    features = [*encoder.scalers, *encoder.vocabularies]
    embedded = [name for name in encoder.vocabularies for _ in range(EMBEDDING_WIDTH)]
    owners = [features.index(name) for name in (*encoder.scalers, *encoder.flagged, *embedded)]
    contributions = by_input @ np.eye(len(features))[owners]
    ranking = np.argsort(-np.abs(contributions.sum(axis=0)), kind="stable")
    return [features[at] for at in ranking], contributions[:, ranking]


def _shares(names: Sequence[str], contributions: Floats) -> list[Share]:
    total = np.abs(contributions).sum() or 1
    return [
        Share(name=name, contribution=contribution, share=abs(contribution) / total)
        for name, contribution in zip(names, contributions, strict=True)
    ]


def _steps(
    table: FlowTable,
    encoder: Encoder,
    rows: Integers,
    features: list[str],
    contributions: Floats,
    attribution: Attribution,
) -> list[Step]:
    flows = table.flows.select(pl.all().gather(rows)).collect()
    keys = flows.select(**columns.PLAIN_NAMES).to_dicts()
    values = flows.select(feature_columns(encoder.features, table.manifest)).to_dicts()
    names = [f"{age} before" if age else "This flow" for age in reversed(range(len(rows)))]
    return [
        Step(
            **dict(share),
            **keys[step],
            row=rows[step],
            attention=attribution.attention[step],
            values=[values[step][name] for name in features],
            contributions=contributions[step].tolist(),
        )
        for step, share in enumerate(_shares(names, contributions.sum(axis=1)))
    ]
