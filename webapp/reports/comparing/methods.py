"""The methods paragraph: what a reader needs in order to repeat a comparison."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from detectors.evaluation.significance import LEVEL, RESAMPLES
from webapp.datasets.models import Dataset
from webapp.experiments.models import Experiment, Origin
from webapp.reports.comparing.rows import Row

ORIGINS = {
    Origin.SCORED: "Rows marked as scored are models that were trained on other flows.",
    Origin.EXTERNAL: "Rows marked as external are uploaded predictions, whose training was not checked.",
}


def describe_methods(experiment: Experiment, rows: Sequence[Row], is_sweep: bool) -> str:
    sentences = [_data(experiment), _split(experiment), _seeds(rows)]
    sentences += [text for origin, text in ORIGINS.items() if any(row.origin == origin for row in rows)]
    if is_sweep:
        sentences.append("Variants were ranked by their macro-F1 on the validation flows.")
    sentences.append(
        f"Differences were tested at the {LEVEL:.0%} level by a paired bootstrap over seeds and blocks of "
        f"test flows ({RESAMPLES:,} resamples) and a permutation test over those blocks, "
        "with Holm's correction."
    )
    return " ".join(filter(None, [*sentences, _versions(rows)]))


def _data(experiment: Experiment) -> str:
    text = f"The data are {_dataset(experiment.dataset)}"
    if experiment.test_dataset:
        text += f", with {_dataset(experiment.test_dataset)} as the test set"
    return f"{text}, in {len(experiment.plan.classes)} classes."


def _dataset(dataset: Dataset) -> str:
    manifest = dataset.manifest
    kind = {"no": "", "partly": "partly synthetic ", "yes": "synthetic "}[manifest.synthetic]
    return (
        f"{dataset.name} ({manifest.rows:,} {kind}flows, {manifest.format} format, hash {manifest.hash[:12]})"
    )


def _split(experiment: Experiment) -> str:
    split, protocol = experiment.plan.split, experiment.protocol
    sentences = [
        f"The {split.kind} split{', which is optimistic,' if split.optimistic else ''} has {split.train:,} "
        f"training, {split.validation:,} validation and {split.test:,} test flows, the same for every run.",
        split.reason.replace("`", ""),
    ]
    if protocol.drop_duplicates:
        sentences.append("Repeated flows were dropped.")
    if protocol.hold_out:
        sentences.append(
            f"{protocol.hold_out} was held out of training, and of every metric but the share flagged."
        )
    return " ".join(sentences)


def _seeds(rows: Sequence[Row]) -> str:
    detectors = [row for row in rows if row.finished and not row.control]
    if not detectors:
        return ""
    by_row = {tuple(run.seed for run in row.finished) for row in detectors}
    seeds = sorted({seed for its_seeds in by_row for seed in its_seeds})
    text = f"Feature set: {_listed(row.features for row in detectors)}. "
    if len(seeds) == 1:
        return f"{text}Every figure is from the one seed {seeds[0]}."
    text += f"Figures are the mean and the sample standard deviation over seeds {_listed(map(str, seeds))}"
    return text + ("." if len(by_row) == 1 else "; some detectors have only some of these.")


def _versions(rows: Sequence[Row]) -> str:
    reports = [report for row in rows for report in row.reports]
    versions = defaultdict(set)
    for report in reports:
        for name, version in report.versions.items():
            versions[name].add(version)
    software = _listed(f"{name} {' and '.join(sorted(used))}" for name, used in versions.items())
    devices = _listed(report.device for report in reports if report.device)
    return " ".join(
        f"{title}: {text}." for title, text in [("Versions", software), ("Device", devices)] if text
    )


def _listed(names: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(names))
