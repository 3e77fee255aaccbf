"""The charts of results by class: heatmaps, confusion matrices, and a run's ROC curves."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from detectors.evaluation.report import RunReport
from webapp.reports.charts.colours import looks_for
from webapp.reports.charts.curves import mean_roc, roc_lines
from webapp.reports.charts.drawing import Chart, Grid, heatmap
from webapp.reports.comparing.comparison import TINY_CLASS, Comparison
from webapp.reports.comparing.rows import ClassMetric

MOST_COLUMNS = 30
TINY_MARK = "\N{DAGGER}"


def class_grid(comparison: Comparison, metric: ClassMetric) -> Grid:
    rows = comparison.first(MOST_COLUMNS)
    by_row = [row.by_class(metric) for row in rows]
    spreads = [[scores.get(name) for scores in by_row] for name in comparison.support]
    return Grid(
        rows=[
            f"{TINY_MARK + ' ' if name in comparison.tiny_classes else ''}{name} ({support:,})"
            for name, support in comparison.support.items()
        ],
        columns=[row.label for row in rows],
        values=[[spread.mean if spread else None for spread in line] for line in spreads],
        texts=[[f"{spread.mean:.3f}" if spread else "" for spread in line] for line in spreads],
    )


def class_chart(comparison: Comparison, metric: ClassMetric, title: str) -> Chart:
    caption = "The mean over seeds. Each class has its number of test flows beside it."
    if comparison.tiny_classes:
        caption += (
            f" {TINY_MARK} Fewer than {TINY_CLASS} test flows: one flow moves these scores, "
            "and the macro averages with them."
        )
    chart = heatmap(title, class_grid(comparison, metric), caption=caption)
    return replace(chart, layout=chart.layout | {"xaxis": chart.layout["xaxis"] | {"side": "top"}})


def confusion_grid(reports: Sequence[RunReport]) -> Grid:
    """Counts summed over the reports, each shaded by its share of the true class."""
    # A continued model can know more classes than the dataset has.
    classes = list(dict.fromkeys(name for report in reports for name in report.classes))
    counts = np.zeros((len(classes), len(classes)), np.int64)
    for report in reports:
        places = [classes.index(name) for name in report.classes]
        counts[np.ix_(places, places)] += report.confusion
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    texts = [[f"{count:,}" if count else "" for count in row] for row in counts.tolist()]
    return Grid(classes, classes, shares.tolist(), texts)


def confusion_chart(title: str, reports: Sequence[RunReport]) -> Chart:
    caption = f"Summed over {len(reports)} seeds." if len(reports) > 1 else ""
    return heatmap(title, confusion_grid(reports), "Predicted", "True", caption=caption)


def class_roc_chart(report: RunReport) -> Chart:
    looks = looks_for(report.classes)
    series = [
        mean_roc(name, [roc], report.split.test, looks[name]) for name, roc in report.roc.per_class.items()
    ]
    return roc_lines(series, "Each class against the rest.")
