"""Small datasets, experiments, and runs that end with a chosen number of mistakes."""

import tempfile
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from detectors.evaluation.metrics import evaluate
from detectors.evaluation.report import RunReport, Seconds
from webapp.experiments.models import REPORT_FILE, Run
from webapp.experiments.orders import ExperimentOrder
from webapp.experiments.submission import submit
from workers.claim import claim
from workers.imports import import_now

FLOWS = 400
"""Every fourth is an attack, so the test has 60 benign flows and 20 attacks."""
QUICK_XGBOOST = {"detector": "xgboost", "options": {"rounds": 5}}


def write_flows(path, attack="Scan", hosts_and_times=True, seed=0):
    """Attacks are larger than benign flows, and all come from one host."""
    random = np.random.default_rng(seed)
    is_attack = np.arange(FLOWS) % 4 == 0
    columns = {
        "bytes": random.normal(500, 50, FLOWS) + 400 * is_attack,
        "gap": random.random(FLOWS),
        "label": np.where(is_attack, attack, "Benign"),
    }
    if hosts_and_times:
        columns["timestamp"] = [f"2024-03-04 10:{row // 60:02}:{row % 60:02}" for row in range(FLOWS)]
        columns["src_ip"] = [f"10.0.0.{row % 4 + 1}" for row in range(FLOWS)]
        columns["dst_ip"] = [f"10.0.1.{row % 7 + 1}" for row in range(FLOWS)]
    pl.DataFrame(columns).write_csv(path)
    return path


def add_dataset(owner, name="Office", synthetic="no", **contents):
    with tempfile.TemporaryDirectory() as folder:
        return import_now(owner, name, [write_flows(Path(folder) / "flows.csv", **contents)], synthetic)


@pytest.fixture
def dataset(member):
    return add_dataset(member)


def queue(dataset, **order):
    if "ablation" not in order:
        order.setdefault("variants", [QUICK_XGBOOST])
    return submit(ExperimentOrder(dataset=dataset.pk, **order), dataset.owner)


def run_of(experiment, name, seed=0):
    """By the start of its variant's name."""
    return Run.objects.filter(experiment=experiment, variant__name__startswith=name, seed=seed).first()


def finish(run, missed=0, **report_fields):
    """End the run as if its detector had taken `missed` attacks for benign, and made no other mistake."""
    plan = run.experiment.plan
    labels = np.repeat(range(len(plan.classes)), [plan.counts[name].test for name in plan.classes])
    predicted = np.where(np.arange(len(labels)) >= len(labels) - missed, 0, labels)
    evaluation = evaluate(labels, np.eye(len(plan.classes))[predicted], plan.classes, plan.benign)
    fields = {
        "detector": run.variant.detector,
        "options": run.variant.options,
        "seed": run.seed,
        "split": plan.split,
        "benign": plan.benign,
        "features": plan.features,
        "validation_metrics": evaluation.metrics,
        "subgraph": None,
        "false_alerts_per_hour": None,
        "mistakes": [],
        "flows_per_second": 1,
        "unseen": {},
        "history": [],
        "best_epoch": None,
        "seconds": Seconds(fit=1, predict=1),
        "model_bytes": 0,
        "device": "cpu",
        "versions": {},
    }
    report = RunReport(**dict(evaluation), **fields | report_fields)
    attempt = claim(run.job)
    attempt.folder.mkdir(parents=True)
    (attempt.folder / REPORT_FILE).write_text(report.model_dump_json())
    with attempt.publishing():
        run.record(report)


def finish_all(experiment):
    for run in experiment.runs.filter(job__state="queued"):
        finish(run, missed=20 if run.variant.is_control else 0)
