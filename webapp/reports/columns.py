"""The shape of every table of results, and the columns that a row's figures make."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from detectors.evaluation.scores import Metrics
from detectors.evaluation.subgraph import SubgraphScores
from webapp.reports import numbers
from webapp.reports.comparing.rows import Row
from webapp.reports.comparing.spread import Spread


@dataclass(frozen=True)
class Column:
    heading: str
    write: Callable[[float], str] | None = numbers.score
    """None for a column of text."""
    has_sd: bool = True
    figure: str = ""
    """What it is sorted by, if it can be."""

    @property
    def is_number(self) -> bool:
        return self.write is not None


@dataclass(frozen=True)
class Score:
    spread: Spread | None
    is_best: bool = False


Cell = str | Score


@dataclass(frozen=True)
class Line:
    cells: Sequence[Cell]
    row: Row | None = None
    """If the first cell names a row, which a page shows with its colour and its link."""


@dataclass(frozen=True)
class Table:
    name: str
    """In addresses and file names."""
    title: str
    columns: Sequence[Column]
    lines: Sequence[Line]
    notes: Sequence[str] = ()


def text_column(heading: str) -> Column:
    return Column(heading, None, has_sd=False)


def lone(value: float | None, is_best: bool = False) -> Score:
    """A number that is no mean over seeds."""
    return Score(None if value is None else Spread(value, None), is_best)


def written(cell: Score, column: Column) -> tuple[str, str]:
    """The mean and the deviation, each empty where there is none."""
    if cell.spread is None or column.write is None:
        return "", ""
    mean, sd = cell.spread.mean, cell.spread.sd
    if sd and column.write is numbers.score and mean >= 0.001:
        sd = round(sd, 4)  # No finer than the mean beside it.
    return column.write(mean), "" if sd is None else column.write(sd).removeprefix("+")


METRIC_TITLES = {name: str(field.title) for name, field in Metrics.model_fields.items()}
SUBGRAPH_TITLES = {name: str(field.title) for name, field in SubgraphScores.model_fields.items()} | {"r": "r"}
COST_TITLES = {
    "false_alerts_per_hour": "False alerts per hour",
    "fit_seconds": "Fit (s)",
    "predict_seconds": "Predict (s)",
    "flows_per_second": "Flows per second",
    "model_bytes": "Size (bytes)",
}
FIGURES = {
    name: Column(title, numbers.amount if name in COST_TITLES else numbers.score, figure=name)
    for name, title in (METRIC_TITLES | {"validation_macro_f1": "Validation macro-F1"} | COST_TITLES).items()
}
