"""The cells and addresses of a comparison's tables."""

from typing import Any

from django import template

from webapp.reports.columns import Column, Line, Score, Table, written
from webapp.reports.comparing.comparison import LOWER_IS_BETTER, Comparison
from webapp.reports.state import ViewState

register = template.Library()


@register.filter
def cells_of(line: Line, table: Table) -> list[dict[str, Any]]:
    """All but the first, which names the line."""
    cells: list[dict[str, Any]] = []
    for cell, column in zip(line.cells[1:], table.columns[1:], strict=True):
        if isinstance(cell, Score):
            mean, sd = written(cell, column)
            cells.append({"is_number": True, "mean": mean, "sd": sd, "is_best": cell.is_best})
        else:
            cells.append({"is_number": False, "text": cell})
    return cells


@register.simple_tag
def query_with(state: ViewState, **changes: Any) -> str:
    return state.query(**changes)


@register.simple_tag
def sorting(column: Column, state: ViewState, comparison: Comparison) -> dict[str, str]:
    """How the table is sorted by this column now, if it is, and what a click asks for: the best first."""
    is_in_own_order = comparison.ablation and comparison.ranked_by == "macro_f1"
    sort = state.sort or ("" if is_in_own_order else f"-{comparison.ranked_by}")
    rising, falling = column.figure, f"-{column.figure}"
    if sort == rising:
        return {"now": "ascending", "next": falling}
    if sort == falling:
        return {"now": "descending", "next": rising}
    return {"now": "", "next": rising if column.figure in ("name", *LOWER_IS_BETTER) else falling}
