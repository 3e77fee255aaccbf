"""A comparison as tables, for the page and for export."""

from collections.abc import Callable, Iterable, Mapping

from detectors.evaluation.scores import Metrics
from detectors.evaluation.subgraph import SubgraphScores
from webapp.reports.comparison import Comparison, Row, Spreads
from webapp.reports.exports import Line, Score, Table

METRIC_TITLES = {name: str(field.title) for name, field in Metrics.model_fields.items()}
SUBGRAPH_TITLES = {name: str(field.title) for name, field in SubgraphScores.model_fields.items()} | {"r": "r"}
MAIN_METRICS = [
    *("macro_f1", "accuracy", "macro_precision", "macro_recall"),
    *("false_positive_rate", "miss_rate", "roc_auc", "pr_auc"),
]
SUBGRAPH_COLUMNS = ["detection_accuracy", "precision", "density", "r", "detection_variance"]
DIFFERENCE_COLUMNS = ["macro_f1", "accuracy", "macro_precision", "macro_recall"]

PageTable = tuple[list[str], list[tuple[Row, list[Score]]]]
"""Headings, and each row with its scores."""


def page_tables(comparison: Comparison) -> dict[str, PageTable]:
    """Those that have any rows."""
    rows = comparison.rows
    other_metrics = {name: title for name, title in METRIC_TITLES.items() if name not in MAIN_METRICS}
    own = {name: name.replace("_", " ") for row in rows for name in row.own_metrics}
    seconds = {"fit": "Fit (s)", "predict": "Predict (s)"}
    tables = {
        "metrics": _table(
            rows, _titled(MAIN_METRICS, METRIC_TITLES), lambda row: row.metrics, marks_best=True
        ),
        "more": _table(rows, other_metrics | seconds, lambda row: row.metrics | row.seconds, marks_best=True),
        "differences": _table(rows, _titled(DIFFERENCE_COLUMNS, METRIC_TITLES), lambda row: row.difference),
        "subgraph": _table(rows, _titled(SUBGRAPH_COLUMNS, SUBGRAPH_TITLES), lambda row: row.subgraph),
        "own": _table(rows, own, lambda row: row.own_metrics),
    }
    return {name: table for name, table in tables.items() if table[1]}


def export_table(comparison: Comparison, *, in_full: bool) -> Table:
    """In full, for a spreadsheet, each line has every figure and all that is needed to read it alone."""
    metrics = list(METRIC_TITLES) if in_full else MAIN_METRICS
    headings = [METRIC_TITLES[name] for name in metrics]
    has_differences = any(row.reference for row in comparison.rows)
    has_subgraphs = in_full and any(row.subgraph for row in comparison.rows)
    if has_differences:
        headings.append("Macro-F1 change")
    if has_subgraphs:
        headings += [SUBGRAPH_TITLES[name] for name in SUBGRAPH_COLUMNS]

    texts = [_texts(row, comparison, has_differences, in_full) for row in comparison.rows]
    lines = []
    for row, its_texts in zip(comparison.rows, texts, strict=True):
        scores = _scores(row.metrics, metrics, row.best)
        scores += _scores(row.difference, ["macro_f1"] if has_differences else [])
        scores += _scores(row.subgraph, SUBGRAPH_COLUMNS if has_subgraphs else [])
        lines.append(Line(list(its_texts.values()), scores))
    return Table(list(texts[0]), headings, lines, _notes(comparison))


def _titled(names: list[str], titles: dict[str, str]) -> dict[str, str]:
    return {name: titles[name] for name in names}


def _table(
    rows: list[Row],
    columns: Mapping[str, str],
    figures_of: Callable[[Row], Spreads],
    marks_best: bool = False,
) -> PageTable:
    lines = [
        (row, _scores(figures, columns, row.best if marks_best else ()))
        for row in rows
        if (figures := figures_of(row))
    ]
    return list(columns.values()), lines


def _scores(figures: Spreads, names: Iterable[str], best: Iterable[str] = ()) -> list[Score]:
    return [Score(figures.get(name), name in best) for name in names]


def _texts(row: Row, comparison: Comparison, has_differences: bool, in_full: bool) -> dict[str, str]:
    texts = {"Variant": row.name + (" (control)" if row.control else ""), "Seeds": row.seed_count}
    if has_differences:
        texts["Reference"] = row.reference or ""
    if in_full:
        texts |= {
            "Detector": row.detector,
            "Features": row.features,
            "Split": _split(comparison),
            "Synthetic": comparison.synthetic,
            "Notes": " ".join(row.notes),
        }
    return texts


def _split(comparison: Comparison) -> str:
    return comparison.split.kind + (" (optimistic)" if comparison.split.optimistic else "")


def _notes(comparison: Comparison) -> list[str]:
    features = ", ".join(dict.fromkeys(row.features for row in comparison.rows))
    setting = f"Mean and standard deviation over seeds. Split: {_split(comparison)}. Features: {features}."
    if comparison.synthetic != "no":
        setting += f" The flows are {'partly ' if comparison.synthetic == 'partly' else ''}synthetic."
    of_rows = [f"{row.name}: {note}" for row in comparison.rows for note in row.notes]
    return [setting, *comparison.warnings, *of_rows]
