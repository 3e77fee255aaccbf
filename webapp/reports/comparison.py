"""Compares any runs that were judged on the same flows: a row for each variant, over its seeds."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from pydantic import BaseModel, Field

from detectors.errors import UnsuitableError
from detectors.evaluation.report import RunReport
from detectors.evaluation.scores import Metrics
from detectors.evaluation.subgraph import score_r
from detectors.protocol.summary import SplitSummary
from webapp.experiments.models import Run, Variant
from webapp.reports.spread import Spread, spread_of

LOWER_IS_BETTER = {"false_positive_rate", "miss_rate"}
CONTROL_MARGIN = 0.01
"""A detector must lead a control by more macro-F1 than this, or the comparison says that it does not."""

Spreads = dict[str, Spread | None]


class SeedRun(BaseModel):
    id: int
    seed: int
    state: str


class Row(BaseModel):
    """Every figure is the mean and the standard deviation over the finished seeds."""

    name: str
    detector: str
    preset: str
    control: bool
    features: str = Field(description="The feature set.")
    runs: list[SeedRun]
    metrics: Spreads
    best: list[str] = Field([], description="The metrics in which no other detector does better.")
    recall: Spreads = Field(description="By class.")
    seconds: Spreads
    subgraph: Spreads = Field(description="Where the dataset has hosts and times.")
    own_metrics: Spreads
    notes: list[str]
    reference: str | None = None
    difference: Spreads = Field({}, description="In each metric from the reference, seed by seed.")
    reports: list[RunReport] = Field(exclude=True)

    @property
    def macro_f1(self) -> float:
        """For ranking. A row with no finished seed comes last."""
        spread = self.metrics["macro_f1"]
        return spread.mean if spread else -1

    @property
    def seed_count(self) -> str:
        finished, total = len(self.reports), len(self.runs)
        return str(total) if finished == total else f"{finished} of {total}"


class Comparison(BaseModel):
    rows: list[Row] = Field(description="Best first, or in an ablation's own order. The controls come last.")
    support: dict[str, int] = Field(description="Test flows by class.")
    split: SplitSummary
    synthetic: Literal["no", "partly", "yes"]
    warnings: list[str] = Field(description="Says so when a control does as well as the best detector.")

    @property
    def finished_rows(self) -> list[Row]:
        return [row for row in self.rows if row.reports]


def compare(runs: Sequence[Run]) -> Comparison:
    if len({_judged_on(run) for run in runs}) != 1:
        raise UnsuitableError("Only runs with the same dataset, classes and split can be compared.")
    by_variant = defaultdict(list)
    for run in runs:
        by_variant[run.variant].append(run)
    rows = {variant: _row(variant, its_runs) for variant, its_runs in by_variant.items()}
    _add_differences(rows)
    _add_score_r(list(rows.values()))
    detectors = [row for row in rows.values() if not row.control]
    controls = [row for row in rows.values() if row.control]
    if not any(row.reference for row in detectors):
        detectors.sort(key=lambda row: -row.macro_f1)
    _mark_best(detectors)
    plan = runs[0].experiment.plan
    return Comparison(
        rows=detectors + controls,
        support={name: plan.counts[name].test for name in plan.classes},
        split=plan.split,
        synthetic=plan.synthetic,
        warnings=_control_warnings(detectors, controls),
    )


def _judged_on(run: Run) -> tuple[int, int | None, str]:
    experiment = run.experiment
    return experiment.dataset_id, experiment.test_dataset_id, experiment.plan.split.fingerprint


def _row(variant: Variant, runs: list[Run]) -> Row:
    reports = [run.summary for run in runs if run.summary]
    return Row(
        name=variant.name,
        detector=variant.detector,
        preset=variant.preset,
        control=variant.is_control,
        features=runs[0].experiment.protocol.features,
        runs=[SeedRun(id=run.pk, seed=run.seed, state=run.job.state) for run in runs],
        metrics=dict.fromkeys(Metrics.model_fields) | _spreads(dict(one.metrics) for one in reports),
        recall=_spreads({name: scores.recall for name, scores in one.per_class.items()} for one in reports),
        seconds=_spreads(dict(one.seconds) for one in reports),
        subgraph=_spreads(dict(one.subgraph) for one in reports if one.subgraph),
        own_metrics=_spreads(one.own_metrics for one in reports),
        notes=list(dict.fromkeys(note for one in reports for note in one.notes)),
        reports=reports,
    )


def _spreads(by_seed: Iterable[Mapping[str, float | None]]) -> Spreads:
    values = defaultdict(list)
    for figures in by_seed:
        for name, value in figures.items():
            values[name].append(value)
    return {name: spread_of(over_seeds) for name, over_seeds in values.items()}


def _add_differences(rows: dict[Variant, Row]) -> None:
    named = {(variant.experiment_id, variant.name): row for variant, row in rows.items()}
    for variant, row in rows.items():
        if reference := named.get((variant.experiment_id, variant.reference)):
            base = {report.seed: report.metrics for report in reference.reports}
            row.reference = reference.name
            row.difference = _spreads(
                _minus(report.metrics, base[report.seed]) for report in row.reports if report.seed in base
            )


def _minus(metrics: Metrics, base: Metrics) -> dict[str, float]:
    other = dict(base)
    return {name: value - other[name] for name, value in metrics if None not in (value, other[name])}


def _add_score_r(rows: list[Row]) -> None:
    """From each row's means, since r is relative to the least density among the rows."""
    densities = [(row, spread.mean) for row in rows if (spread := row.subgraph.get("density"))]
    least = min((density for _, density in densities if density), default=1)
    for row, density in densities:
        found = row.subgraph["detection_accuracy"]
        row.subgraph["r"] = spread_of([score_r(found.mean if found else None, density, least)])


def _mark_best(detectors: list[Row]) -> None:
    for metric in Metrics.model_fields:
        means = [(row, spread.mean) for row in detectors if (spread := row.metrics[metric])]
        if len(means) > 1:
            best = (min if metric in LOWER_IS_BETTER else max)(mean for _, mean in means)
            for row in (row for row, mean in means if mean == best):
                row.best.append(metric)


def _control_warnings(detectors: list[Row], controls: list[Row]) -> list[str]:
    leader = max(detectors, key=lambda row: row.macro_f1, default=None)
    if leader is None or not leader.reports:
        return []
    return [_warning(row, leader) for row in controls if row.macro_f1 >= leader.macro_f1 - CONTROL_MARGIN]


def _warning(control: Row, leader: Row) -> str:
    how_well = "as well as" if control.macro_f1 >= leader.macro_f1 else "almost as well as"
    meaning = (
        "It knows only each flow's source address, so a high score here may only mean that a detector "
        "recognises the host."
        if control.detector == "host-lookup"
        else "It ignores the flows, so nothing here shows that a detector has learned from them."
    )
    return (
        f"The control {control.detector} does {how_well} the best detector: macro-F1 {control.macro_f1:.4f}, "
        f"against {leader.macro_f1:.4f} for {leader.name}. {meaning}"
    )
