"""A first experiment on a generated capture, so that a new installation has a comparison to look at."""

import tempfile
from pathlib import Path

from detectors.flows.synthetic import write_capture
from webapp.accounts.models import User
from webapp.experiments.models import Experiment
from webapp.experiments.orders import ExperimentOrder, VariantOrder
from webapp.experiments.submission import submit
from workers.imports import import_now

# Shorter than STEGCN's default training, so that the demo ends within minutes on a laptop.
VARIANTS = [
    VariantOrder(detector="context-boost"),
    VariantOrder(detector="xgboost"),
    VariantOrder(
        detector="stegcn", name="STEGCN (short training)", options={"epochs": 8, "steps_per_epoch": 25}
    ),
]


def queue_demo(user: User) -> Experiment:
    with tempfile.TemporaryDirectory() as folder:
        capture = Path(folder) / "generated-office.csv"
        write_capture(capture)
        dataset = import_now(user, "Generated office network", [capture], synthetic="yes")
    return submit(
        ExperimentOrder(
            name="Demo: what context is worth", dataset=dataset.pk, variants=VARIANTS, seeds=[0, 1, 2]
        ),
        user,
    )
