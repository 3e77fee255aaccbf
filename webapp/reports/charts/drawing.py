"""The drawing step: typed data in, Plotly JSON out. `charts.js` adds the theme and resolves `var(--x)`."""

import html
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic_core import to_jsonable_python

from webapp.reports.charts.colours import Look

HEAT_SCALE = [[0, "var(--heat-low)"], [1, "var(--heat-high)"]]
LONGEST_TICK = 28
MOST_WRITTEN_CELLS = 900


@dataclass(frozen=True)
class Chart:
    title: str
    traces: list[dict[str, Any]]
    layout: dict[str, Any] = field(default_factory=dict)
    caption: str = ""

    @property
    def json(self) -> str:
        figure = {"data": self.traces, "layout": self.layout}
        return json.dumps(to_jsonable_python(figure, inf_nan_mode="null"), separators=(",", ":"))


@dataclass(frozen=True)
class Series:
    """A line, a cloud of points or a set of bars. `x` holds numbers, times or names."""

    name: str
    x: Sequence[Any]
    y: Sequence[float | None]
    look: Look


@dataclass(frozen=True)
class Grid:
    """A heatmap's cells: `values` from 0 to 1 give the shade, and `texts` are written in them."""

    rows: Sequence[str]
    columns: Sequence[str]
    values: Sequence[Sequence[float | None]]
    texts: Sequence[Sequence[str]]


def plain(text: str) -> str:
    """Plotly reads labels as HTML, and fills in `%{...}`. Users' text must stay text."""
    return html.escape(text, quote=False).replace("%{", "&#37;{")


def axis(title: str = "", **settings: Any) -> dict[str, Any]:
    return {"title": {"text": plain(title)}, **settings}


def named_axis(names: Sequence[str], title: str = "", **settings: Any) -> dict[str, Any]:
    """An axis of positions 0, 1, ... with names, so that names such as "1" or "2017" stay names."""
    short = [name if len(name) <= LONGEST_TICK else name[: LONGEST_TICK - 1] + "…" for name in names]
    ticks = {"tickvals": list(range(len(names))), "ticktext": [plain(name) for name in short]}
    return axis(title, showgrid=False, **ticks, **settings)


def lines(
    title: str,
    series: Sequence[Series],
    x_axis: dict[str, Any],
    y_axis: dict[str, Any],
    *,
    mode: Literal["lines", "markers", "lines+markers"] = "lines",
    caption: str = "",
) -> Chart:
    traces = [
        {
            **_trace("scatter", one),
            "mode": mode if len(one.x) > 1 else "markers",
            "line": {"color": one.look.colour, "dash": one.look.dash, "width": 2},
            "marker": {"color": one.look.colour, "symbol": one.look.symbol, "size": 5},
        }
        for one in series
    ]
    return Chart(title, traces, {"xaxis": x_axis, "yaxis": y_axis, "showlegend": True}, caption)


def bars(
    title: str, series: Sequence[Series], x_axis: dict[str, Any], y_axis: dict[str, Any], *, caption: str = ""
) -> Chart:
    """Upright bars, stacked where there are several series."""
    traces = [
        {
            **_trace("bar", one),
            "marker": {"color": one.look.colour, "pattern": {"shape": one.look.hatch}, "line": {"width": 0}},
        }
        for one in series
    ]
    layout = {"xaxis": x_axis, "yaxis": y_axis, "barmode": "stack", "showlegend": len(series) > 1}
    return Chart(title, traces, layout, caption)


def heatmap(title: str, grid: Grid, x_title: str = "", y_title: str = "", *, caption: str = "") -> Chart:
    trace = {
        "type": "heatmap",
        "z": grid.values,
        "zmin": 0,
        "zmax": 1,
        "colorscale": HEAT_SCALE,
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "text": [[plain(text) for text in row] for row in grid.texts],
        "texttemplate": "%{text}" if len(grid.rows) * len(grid.columns) <= MOST_WRITTEN_CELLS else "",
        "textfont": {"size": 11},
        "hovertext": [
            [plain(f"{row} · {column}: {text}") for column, text in zip(grid.columns, texts, strict=True)]
            for row, texts in zip(grid.rows, grid.texts, strict=True)
        ],
        "hoverinfo": "text",
    }
    layout = {
        "xaxis": named_axis(grid.columns, x_title, fixedrange=True, showline=False),
        "yaxis": named_axis(grid.rows, y_title, fixedrange=True, autorange="reversed"),
        "height": 110 + 30 * min(len(grid.rows), 60),
        "meta": {"leastWidth": 170 + 46 * min(len(grid.columns), 60)},
    }
    return Chart(title, [trace], layout, caption)


def _trace(kind: str, series: Series) -> dict[str, Any]:
    x = [plain(value) if isinstance(value, str) else value for value in series.x]
    return {"type": kind, "name": plain(series.name), "x": x, "y": list(series.y)}
