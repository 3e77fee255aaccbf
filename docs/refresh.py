"""Rewrites the manual's generated tables: options from their schemas, and results from the measured figures.

Run it after changing either. A test fails while a page is out of date.
"""

import json
import re
import statistics
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from detectors.catalog import CATALOG
from detectors.protocol.options import Protocol
from detectors.training.options import TrainingOptions

DOCS = Path(__file__).parent
RESULTS = DOCS.parent / "benchmarks/results"
GENERATED = re.compile(r"^(<!-- (options|results|scores): (.+) -->\n)(?:\|.*\n)*", re.MULTILINE)


def refreshed(page: str) -> str:
    tables = {"options": options_table, "results": results_table, "scores": scores_table}
    return GENERATED.sub(lambda found: found[1] + _markdown(tables[found[2]](found[3])), page)


def options_table(name: str) -> Iterator[list[str]]:
    """A detector's page leaves out the training options that it does not change."""
    spec = CATALOG.get(name)
    model = spec.options if spec else {"protocol": Protocol, "training": TrainingOptions}[name]
    defaults = model().model_dump(mode="json")
    paper = spec.resolve("paper").model_dump(mode="json") if spec and spec.paper else None
    shared = TrainingOptions().model_dump(mode="json") if spec and spec.is_neural else {}
    yield ["Option", *(["`tuned`", "`paper`"] if paper else ["Default"]), "Values", "Meaning"]
    for option, schema in model.model_json_schema()["properties"].items():
        values = [defaults[option], *([paper[option]] if paper else [])]
        if option not in shared or any(value != shared[option] for value in values):
            yield [f"`{option}`", *map(_literal, values), _allowed(schema), schema["description"]]


def results_table(capture: str) -> Iterator[list[str]]:
    by_detector = defaultdict(list)
    for run in json.loads((RESULTS / "detection.json").read_text())["runs"]:
        if run["capture"] == capture:
            by_detector[run["detector"]].append(run)
    scores = {
        "macro_f1": "Macro-F1",
        "accuracy": "Accuracy",
        "mean_recall": "Mean recall",
        "mean_f1": "Mean F1",
    }
    yield ["Detector", "Seeds", *scores.values(), "Errors", "Seconds"]
    for name, runs in sorted(
        by_detector.items(), key=lambda item: -sum(run["mean_f1"] for run in item[1]) / len(item[1])
    ):
        timed = [run["seconds"] for run in runs if run["seconds"]]
        yield [
            f"`{name}`".replace("@", "` with `"),
            str(len(runs)),
            *(_spread([run[score] for run in runs]) for score in scores),
            f"{statistics.mean(run['errors'] for run in runs):,.0f}",
            f"{max(timed):.0f}" if timed else "",
        ]


def scores_table(benchmark: str) -> Iterator[list[str]]:
    by_seed = json.loads((RESULTS / f"{benchmark}.json").read_text())["by_seed"]
    scores = list(dict.fromkeys(score for of_method in by_seed[0].values() for score in of_method))
    yield ["Method", *scores]
    for method in by_seed[0]:
        values = ([run[method].get(score) for run in by_seed] for score in scores)
        yield [method, *("" if None in of_score else _spread(of_score) for of_score in values)]


def _spread(values: list[float]) -> str:
    mean = f"{statistics.mean(values):.4f}"
    return f"{mean} ± {statistics.stdev(values):.4f}" if len(values) > 1 else mean


def _literal(value: Any) -> str:
    return f"`{value if isinstance(value, str) else json.dumps(value)}`"


def _allowed(schema: dict[str, Any]) -> str:
    if "anyOf" in schema:
        return "; ".join(filter(None, map(_allowed, schema["anyOf"])))
    if "enum" in schema:
        return ", ".join(map(_literal, schema["enum"]))
    if schema["type"] not in ("integer", "number"):
        return {"array": "a list", "object": "a map", "boolean": "`true`, `false`"}.get(schema["type"], "")
    low = f"{schema['minimum']:,}" if "minimum" in schema else f"over {schema['exclusiveMinimum']:,}"
    high = f"{schema['maximum']:,}" if "maximum" in schema else f"under {schema['exclusiveMaximum']:,}"
    return f"{low} to {high}"


def _markdown(rows: Iterable[list[str]]) -> str:
    heading, *body = rows
    return "".join(f"| {' | '.join(row)} |\n" for row in [heading, ["---"] * len(heading), *body])


if __name__ == "__main__":
    for path in DOCS.rglob("*.md"):
        path.write_text(refreshed(path.read_text(encoding="utf-8")), encoding="utf-8")
