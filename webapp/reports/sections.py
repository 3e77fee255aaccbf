"""What follows a comparison's main table, section by section. The page, the report and the API share it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import get_args

from detectors.evaluation.significance import Statistic
from webapp.reports import side_tables
from webapp.reports.charts import curves, results, tradeoffs
from webapp.reports.charts.drawing import Chart
from webapp.reports.charts.learning import mean_learning_chart
from webapp.reports.columns import COST_TITLES, METRIC_TITLES, Table
from webapp.reports.comparing.comparison import MOST_CHARTED, Comparison
from webapp.reports.state import ViewState
from webapp.reports.tables import COSTS

FEW_CLASSES = 6
"""With more, a confusion matrix takes the page's whole width, and one is shown at a time."""


@dataclass(frozen=True)
class Choice:
    """A field of `ViewState` that a reader can change."""

    field: str
    label: str
    options: Mapping[str, str]
    chosen: str


@dataclass(frozen=True)
class Section:
    title: str
    charts: Sequence[Chart] = ()
    table: Table | None = None
    choices: Sequence[Choice] = ()
    hint: str = ""
    is_wide: bool = True
    is_table_folded: bool = False
    """Where the table only repeats the charts."""


def sweep(comparison: Comparison, state: ViewState) -> Section | None:
    if comparison.ranked_by != "validation_macro_f1":
        return None
    return Section(
        "Sweep",
        tradeoffs.sweep_charts(comparison, state.metric),
        choices=[metric_choice(state)],
        hint="Choose by the validation flows. Choosing by the test flows would make their scores optimistic.",
    )


def ablation(comparison: Comparison, state: ViewState) -> Section | None:
    if not comparison.ablation:
        return None
    titles = {name: METRIC_TITLES[name] for name in get_args(Statistic)}
    return Section(
        "What each change does",
        [tradeoffs.ablation_chart(comparison.ablation[state.change], state.change)],
        side_tables.ablation_table(comparison, state),
        [Choice("change", "Metric", titles, state.change)],
    )


def classes(comparison: Comparison, state: ViewState) -> Section:
    titles = side_tables.CLASS_METRIC_TITLES
    chart = results.class_chart(comparison, state.by_class, f"{titles[state.by_class]} by class")
    return Section(
        chart.title,
        [chart],
        side_tables.class_table(comparison, state),
        [Choice("by_class", "Metric", titles, state.by_class)],
        hint=_left_out(comparison, results.MOST_COLUMNS),
        is_table_folded=True,
    )


def thresholds(comparison: Comparison, state: ViewState) -> Section:
    subjects = curves.subjects(comparison)
    subject = state.curves if state.curves in subjects else next(iter(subjects))
    return Section(
        "At every threshold",
        curves.curve_charts(comparison, subject, state.axis == "log"),
        choices=[
            Choice("curves", "Curves", subjects, subject),
            Choice("axis", "False positives", {"log": "Logarithmic", "linear": "Linear"}, state.axis),
        ],
        hint=_left_out(comparison),
    )


def cost(comparison: Comparison, state: ViewState) -> Section | None:
    # A model that was only scored has no fit time, and uploaded predictions have no cost at all.
    known = [name for name in COSTS if any(row.mean(name) > 0 for row in comparison.ranked)]
    if not known:
        return None
    chosen = state.cost if state.cost in known else known[0]
    chart = tradeoffs.cost_chart(comparison, chosen)
    choice = Choice("cost", "Cost", {name: COST_TITLES[name] for name in known}, chosen)
    return Section(chart.title, [chart], choices=[choice], is_wide=False)


def learning(comparison: Comparison, state: ViewState) -> Section | None:
    chart = mean_learning_chart(comparison.charted)
    return Section(chart.title, [chart], hint=_left_out(comparison), is_wide=False) if chart.traces else None


def shares(comparison: Comparison, state: ViewState) -> Section | None:
    table, titles = side_tables.shares_table(comparison, state), side_tables.SHARE_METRIC_TITLES
    if table is None:
        return None
    chart = tradeoffs.shares_chart(comparison, state.at_shares, titles[state.at_shares])
    return Section(
        chart.title,
        [chart],
        table,
        [Choice("at_shares", "Metric", titles, state.at_shares)],
        hint=_left_out(comparison),
        is_table_folded=True,
    )


def confusion(comparison: Comparison, state: ViewState) -> Section:
    rows = comparison.finished_rows
    chosen = [row for row in rows if any(run.pk == state.matrix for run in row.members)]
    has_few_classes = len(comparison.support) <= FEW_CLASSES
    shown = chosen or (comparison.charted if has_few_classes else (comparison.ranked or rows)[:1])
    options = {"": "The best rows" if has_few_classes else "The best row"}
    options |= {str(row.finished[0].pk): row.label for row in rows}
    return Section(
        "Confusion matrices",
        [results.confusion_chart(row.label, row.reports) for row in shown],
        choices=[Choice("matrix", "Of", options, str(chosen[0].finished[0].pk) if chosen else "")],
        hint="Shaded by the share of each true class.",
    )


def metric_choice(state: ViewState) -> Choice:
    return Choice("metric", "Metric", METRIC_TITLES, state.metric)


def _left_out(comparison: Comparison, most: int = MOST_CHARTED) -> str:
    rows = len(comparison.ranked)
    return f"The best {most} of {rows} rows. To see others, pick their runs." if rows > most else ""


Builder = Callable[[Comparison, ViewState], Section | None]


def _table_alone(name: str) -> Builder:
    def build(comparison: Comparison, state: ViewState) -> Section | None:
        table = side_tables.SIDE_TABLES[name](comparison, state)
        return Section(table.title, table=table) if table else None

    return build


SECTIONS: dict[str, Builder] = {
    "unseen": _table_alone("unseen"),
    "sweep": sweep,
    "ablation": ablation,
    "classes": classes,
    "thresholds": thresholds,
    "cost": cost,
    "learning": learning,
    "shares": shares,
    "confusion": confusion,
    "subgraph": _table_alone("subgraph"),
    "own": _table_alone("own"),
}


def sections_of(comparison: Comparison, state: ViewState, names: Sequence[str] = ()) -> dict[str, Section]:
    """Those that have anything to show: of all, or of the named ones."""
    if not comparison.finished_rows:
        return {}
    marks = comparison.experiment.marks
    return {
        name: replace(section, charts=[chart.marked(marks) for chart in section.charts])
        for name in names or SECTIONS
        if (section := SECTIONS[name](comparison, state))
    }
