"""One run from start to end: fit a detector on a plan's training flows, and judge it on the test flows."""

import io
import platform
import time
from dataclasses import dataclass
from importlib import metadata

import polars as pl

from detectors.evaluation.metrics import best_epoch
from detectors.evaluation.report import RunReport, Seconds
from detectors.evaluation.subgraph import judge_subgraph
from detectors.evaluation.verdicts import Verdicts
from detectors.flows.table import FlowTable
from detectors.models.spec import DetectorSpec
from detectors.protocol.flows import Flows
from detectors.protocol.plan import Plan
from detectors.protocol.task import Stages, fit_encoder, learned_classes, renumbered, stages_for
from detectors.trained import Model, ModelCard
from detectors.training.monitor import Monitor
from detectors.training.options import Options

LIBRARIES = {
    "flowjury",
    "numpy",
    "polars",
    "scikit-learn",
    "torch",
    "torch-geometric",
    "xgboost",
    "xgboost-cpu",
}


@dataclass(frozen=True)
class Outcome:
    report: RunReport
    predictions: pl.DataFrame
    model_file: bytes


def run_detector(
    table: FlowTable,
    plan: Plan,
    spec: DetectorSpec,
    options: Options,
    *,
    seed: int = 0,
    device: str = "auto",
    monitor: Monitor | None = None,
) -> Outcome:
    monitor = monitor or Monitor()
    monitor.report(0, "Preparing the flows")
    model, stages = prepare(table, plan, spec, options, seed, device)

    monitor.report(0.05, "Training")
    started = time.perf_counter()
    model.detector.fit(stages.train, stages.validation, monitor)
    fitted = time.perf_counter()
    monitor.report(0.9, "Predicting the test flows")
    test = _ask(model, stages.test, plan)
    seconds = Seconds(fit=fitted - started, predict=time.perf_counter() - fitted)

    monitor.report(0.95, "Computing scores and figures")
    summary = plan.summary
    validation = _ask(model, stages.validation, plan)
    revealed = stages.test.with_labels(renumbered(test.labels, summary.classes, model.card.classes))
    has_graphs = table.manifest.has_hosts and table.manifest.has_time
    evaluation = test.evaluation()
    model.save(model_file := io.BytesIO())
    report = RunReport(
        **dict(evaluation),
        **dict(model.detector.insights(stages.validation, revealed, monitor)),
        detector=spec.name,
        options=model.card.options,
        seed=seed,
        split=summary.split,
        benign=summary.benign,
        features=summary.features,
        validation_metrics=validation.evaluation().metrics,
        subgraph=judge_subgraph(validation.edges(), test.edges()) if has_graphs else None,
        false_alerts_per_hour=_product(evaluation.metrics.false_positive_rate, summary.benign_flows_per_hour),
        mistakes=test.mistakes(table.manifest.has_time),
        history=monitor.history,
        best_epoch=best_epoch(monitor.history).epoch if monitor.history else None,
        seconds=seconds,
        flows_per_second=len(test.labels) / seconds.predict,
        model_bytes=model_file.tell(),
        device=model.detector.device_name,
        versions=_versions(),
    )
    return Outcome(report, test.table(), model_file.getvalue())


def prepare(
    table: FlowTable, plan: Plan, spec: DetectorSpec, options: Options, seed: int, device: str
) -> tuple[Model, Stages]:
    """An untrained model with its preprocessing fitted, and the flows that it may see at each stage."""
    spec.check(options, table.manifest, plan.protocol)
    classes = learned_classes(plan)
    card = ModelCard(
        detector=spec.name,
        options=options.model_dump(mode="json"),
        seed=seed,
        classes=classes,
        benign=[name for name in classes if name in plan.summary.benign],
        encoder=fit_encoder(table, plan, options.feature_scaling()),
    )
    return Model.untrained(card, device), stages_for(table, plan, card.encoder, classes)


def _ask(model: Model, flows: Flows, plan: Plan) -> Verdicts:
    return Verdicts.of(flows, model.detector.predict(flows.with_labels(None)), model.card.classes, plan)


def _product(first: float | None, second: float | None) -> float | None:
    return None if first is None or second is None else first * second


def _versions() -> dict[str, str]:
    installed = {
        name: found.version for name in sorted(LIBRARIES) for found in metadata.distributions(name=name)
    }
    return {"python": platform.python_version(), **installed}
