"""Plants a Chord botnet in CTU-13's benign flows, and measures what finds it, on the test flows.

    python -m benchmarks.planted_botnet ctu13-scenario6.binetflow.xz

Each seed plants its own botnet and trains its own models.
"""

import argparse
import json
import statistics
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from benchmarks.hardware import hardware
from detectors.arrays import Integers, Mask
from detectors.catalog import find_detector
from detectors.context.host_graphs import HostGraphs
from detectors.flows.importing import import_flows
from detectors.flows.planted import PLANTED, plant_botnet
from detectors.flows.planted_options import PlantingOptions
from detectors.flows.table import FlowTable
from detectors.models.propagation.hosts import UNKNOWN, ScoredHosts, host_labels, judge_hosts
from detectors.pipeline import run_detector
from detectors.protocol.flows import Flows
from detectors.protocol.options import Protocol
from detectors.protocol.plan import Plan, plan_for
from detectors.protocol.task import fit_encoder, learned_classes, stages_for

RESULTS = Path(__file__).parent / "results/planted_botnet.json"
TOPOLOGY_ALONE = {"node_inputs": "constant", "flow_features": False}
DETECTORS: dict[str, tuple[str, dict[str, Any]]] = {
    "propagation-gnn, topology alone": ("propagation-gnn", TOPOLOGY_ALONE),
    "propagation-gnn, topology alone, undirected": ("propagation-gnn", TOPOLOGY_ALONE | {"directed": False}),
    "xgboost": ("xgboost", {}),
}
DEGREE_RULES = {"rule on degree": [0], "rule on out-degree and in-degree": [1, 2]}
"""The columns of `degrees_of` that each may read."""

Scores = dict[str, float | None]


def measure_detector(table: FlowTable, plan: Plan, name: str, changes: dict[str, Any], seed: int) -> Scores:
    spec = find_detector(name)
    report = run_detector(table, plan, spec, spec.resolve(changes=changes), seed=seed, device="cpu").report
    assert report.subgraph
    return {
        **report.own_metrics,
        "ACC_d": report.subgraph.detection_accuracy,
        "Edge precision": report.subgraph.precision,
        "Flow AUC": report.metrics.roc_auc,
        "Flow recall": report.per_class[PLANTED].recall,
    }


def measure_degree_rules(table: FlowTable, plan: Plan, seconds: int) -> dict[str, Scores]:
    """A rule is a tree fitted on the validation hosts, so it may flag any ranges of degrees."""
    stages = stages_for(table, plan, fit_encoder(table, plan, "none"), learned_classes(plan))
    validation, test = (degrees_of(flows, plan, seconds) for flows in (stages.validation, stages.test))
    scores = {}
    for name, columns in DEGREE_RULES.items():
        rule = DecisionTreeClassifier(min_samples_leaf=5, random_state=0)
        rule.fit(validation[0][:, columns], validation[1])
        scored = (
            ScoredHosts(rule.predict_proba(degrees[:, columns])[:, 1], is_malicious)
            for degrees, is_malicious in (validation, test)
        )
        scores[name] = judge_hosts(*scored)
    return scores


def degrees_of(flows: Flows, plan: Plan, seconds: int) -> tuple[Integers, Mask]:
    """Degree, out-degree and in-degree of the hosts that the GNN is judged on, and which are malicious."""
    graphs = HostGraphs.of(flows, seconds)
    is_attack = plan.labels[flows.rows[flows.judged]] == plan.summary.classes.index(PLANTED)
    labels = host_labels(flows, graphs, is_attack)
    kinds = (graphs.calls.any(axis=0), *graphs.calls)
    degrees = np.column_stack([np.bincount(graphs.links[0], weights=kind) for kind in kinds]).astype(int)
    return degrees[labels != UNKNOWN], labels[labels != UNKNOWN] == 1


def measure(source: FlowTable, folder: Path, planting: PlantingOptions) -> dict[str, Scores]:
    table = plant_botnet(source, folder, planting)
    plan = plan_for(table, Protocol())
    scores = {
        title: measure_detector(table, plan, name, changes, planting.seed)
        for title, (name, changes) in DETECTORS.items()
    }
    return scores | measure_degree_rules(table, plan, planting.window_seconds)


def means_of(runs: list[dict[str, Scores]]) -> dict[str, Scores]:
    """A score that one seed leaves undefined has no mean."""

    def mean(method: str, score: str) -> float | None:
        values = [value for run in runs if (value := run[method][score]) is not None]
        return statistics.fmean(values) if len(values) == len(runs) else None

    return {method: {score: mean(method, score) for score in scores} for method, scores in runs[0].items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("capture", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()

    runs = []
    with tempfile.TemporaryDirectory() as scratch:
        source = import_flows([arguments.capture], Path(scratch, "source"))
        for seed in range(arguments.seeds):
            runs.append(measure(source, Path(scratch, str(seed)), PlantingOptions(seed=seed)))
            print(f"Seed {seed}: {json.dumps(runs[-1])}", flush=True)
    results = {
        "capture": arguments.capture.name,
        "planting": PlantingOptions().model_dump(exclude={"seed"}),
        "hardware": hardware(),
        "mean": means_of(runs),
        "by_seed": runs,
    }
    RESULTS.parent.mkdir(exist_ok=True)
    RESULTS.write_text(json.dumps(results, indent=1) + "\n")
    print(json.dumps(results["mean"], indent=1))


if __name__ == "__main__":
    main()
