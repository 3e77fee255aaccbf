"""The charts of results on the test flows: recall by class, ROC curves and confusion matrices."""

from collections.abc import Sequence

import numpy as np

from detectors.evaluation.report import RunReport
from detectors.evaluation.scores import Roc
from webapp.reports.charts.colours import Look, hue_of, looks_for, told_apart
from webapp.reports.charts.drawing import Chart, Grid, Series, axis, heatmap, lines
from webapp.reports.comparison import Comparison

ROC_POINTS = 150
MOST_MATRICES = 12
MOST_MATRIX_CELLS = 20_000


def recall_grid(comparison: Comparison) -> Grid:
    rows = comparison.finished_rows
    spreads = [[row.recall[name] for row in rows] for name in comparison.support]
    return Grid(
        rows=[f"{name} ({support:,})" for name, support in comparison.support.items()],
        columns=[row.name for row in rows],
        values=[[spread.mean if spread else None for spread in line] for line in spreads],
        texts=[[f"{spread.mean:.3f}" if spread else "" for spread in line] for line in spreads],
    )


def confusion_grid(reports: Sequence[RunReport]) -> Grid:
    """Counts summed over the reports, each shaded by its share of the true class."""
    counts = np.sum([report.confusion for report in reports], axis=0)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    texts = [[f"{count:,}" if count else "" for count in row] for row in counts.tolist()]
    return Grid(reports[0].classes, reports[0].classes, shares.tolist(), texts)


def mean_roc(name: str, curves: Sequence[Roc], flows: int, look: Look) -> Series:
    """The mean true-positive rate at false-positive rates from one in `flows` to all, on a log scale."""
    rates = np.geomspace(1 / max(flows, 10), 1, ROC_POINTS)
    caught = np.mean(
        [np.interp(rates, one.false_positive_rate, one.true_positive_rate) for one in curves], axis=0
    )
    auc = np.mean([one.auc for one in curves])
    return Series(f"{name} (AUC {auc:.4f})", rates.tolist(), caught.round(5).tolist(), look)


def roc_series(comparison: Comparison) -> list[Series]:
    rows = comparison.finished_rows
    series = []
    for row, look in zip(rows, told_apart(hue_of(row.detector) for row in rows), strict=True):
        if curves := [roc for report in row.reports if (roc := report.roc.attack or report.roc.micro)]:
            series.append(mean_roc(row.name, curves, comparison.split.test, look))
    return series


def recall_chart(comparison: Comparison) -> Chart:
    caption = "The mean over seeds. Each class has its number of test flows beside it."
    return heatmap("Recall by class", recall_grid(comparison), caption=caption)


def roc_chart(comparison: Comparison) -> Chart:
    has_both_sides = comparison.finished_rows[0].reports[0].roc.attack is not None
    subject = "Any attack against benign" if has_both_sides else "Micro-averaged over the classes"
    return _roc("ROC curves", roc_series(comparison), f"{subject}, as the mean over seeds.")


def class_roc_chart(report: RunReport) -> Chart:
    looks = looks_for(report.classes)
    series = [
        mean_roc(name, [roc], report.split.test, looks[name]) for name, roc in report.roc.per_class.items()
    ]
    return _roc("ROC curves", series, "Each class against the rest.")


def confusion_chart(title: str, reports: Sequence[RunReport]) -> Chart:
    caption = f"Summed over {len(reports)} seeds." if len(reports) > 1 else ""
    return heatmap(title, confusion_grid(reports), "Predicted", "True", caption=caption)


def confusion_charts(comparison: Comparison) -> list[Chart]:
    """Of the first detectors, as many as a page can bear. Every run's own page has its matrix."""
    room = min(MOST_MATRICES, MOST_MATRIX_CELLS // len(comparison.support) ** 2)
    rows = [row for row in comparison.finished_rows if row.detector != "majority"]
    return [confusion_chart(row.name, row.reports) for row in rows[:room]]


def _roc(title: str, series: list[Series], caption: str) -> Chart:
    x_axis = axis(
        "False-positive rate",
        type="log",
        dtick=1,
        autorangeoptions={"include": 1.1},
        tickformat="~%",
        hoverformat=".3~%",
    )
    y_axis = axis("True-positive rate", range=[-0.02, 1.02])
    return lines(title, series, x_axis, y_axis, caption=caption)
