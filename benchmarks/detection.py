"""Measures detectors on the real captures through `flowjury evaluate`, one run at a time.

    python -m benchmarks.detection CAPTURES --capture ctu-13 cic --detector stegcn --seeds 3

Each run is saved as it ends. Runs that are already in the results are skipped, unless `--again` is given.
"""

import argparse
import itertools
import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from benchmarks.hardware import hardware
from detectors.catalog import CATALOG

RESULTS = Path(__file__).parent / "results/detection.json"
CAPTURES = {
    "ctu-13": "ctu13-scenario6.binetflow.xz",
    "cic": "cicids2017-corrected-sample.zip",
    "unsw": "unsw-nb15-first-20000.csv.gz",
    "unsw-partition": "unsw-nb15-test-partition.zip",
    "iot-23": "iot23-34-1.conn.log.labeled.gz",
}
SIZEABLE = 50
"""Mean recall and mean F1 run over the classes with this many test flows."""


def measure(folder: Path, capture: str, variant: str, seed: int, is_timed: bool) -> dict[str, Any]:
    detector, _, features = variant.partition("@")
    command = [sys.executable, "-m", "manage", "evaluate", folder / CAPTURES[capture], "--json"]
    command += ["--detector", detector, "--seed", str(seed), "--features", features or "flow"]
    if capture == "unsw-partition" and "window" in CATALOG[detector].options.model_fields:
        command += ["--set", "window=1"]  # Its rows have no order.
    started = time.perf_counter()
    report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    seconds = round(time.perf_counter() - started, 1)
    sizeable = [scores for scores in report["per_class"].values() if scores["support"] >= SIZEABLE]
    return {
        "capture": capture,
        "detector": variant,
        "seed": seed,
        "macro_f1": report["metrics"]["macro_f1"],
        "accuracy": report["metrics"]["accuracy"],
        "mean_recall": statistics.mean(scores["recall"] for scores in sizeable),
        "mean_f1": statistics.mean(scores["f1"] for scores in sizeable),
        "errors": round((1 - report["metrics"]["accuracy"]) * report["split"]["test"]),
        "validation_macro_f1": report["validation_metrics"]["macro_f1"],
        "seconds": seconds if is_timed else None,
        "threads": int(os.environ.get("OMP_NUM_THREADS") or os.cpu_count() or 1),
        "device": report["device"],
        "hardware": hardware(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, metavar="CAPTURES")
    parser.add_argument("--capture", nargs="+", choices=CAPTURES, default=["ctu-13", "cic"])
    parser.add_argument("--detector", nargs="+", required=True, metavar="NAME[@FEATURES]")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--untimed", action="store_true", help="the machine is busy, so record no times")
    parser.add_argument("--again", action="store_true")
    arguments = parser.parse_args()

    seeds = range(arguments.first_seed, arguments.seeds)
    for seed, detector, capture in itertools.product(seeds, arguments.detector, arguments.capture):
        if arguments.again or (capture, detector, seed) not in _saved():
            try:
                run = measure(arguments.folder, capture, detector, seed, not arguments.untimed)
            except subprocess.CalledProcessError:
                print(f"No result for {detector} on {capture}: the reason is above.", flush=True)
                continue
            runs = _saved() | {(capture, detector, seed): run}
            lines = ",\n".join(json.dumps(runs[key]) for key in sorted(runs))
            RESULTS.write_text(f'{{"runs": [\n{lines}\n]}}\n')
            print(json.dumps(run), flush=True)


def _saved() -> dict[tuple[str, str, int], dict[str, Any]]:
    runs = json.loads(RESULTS.read_text())["runs"] if RESULTS.exists() else []
    return {(run["capture"], run["detector"], run["seed"]): run for run in runs}


if __name__ == "__main__":
    main()
