"""The drawing step for figures that are uncertain: bands around lines, and bars through points."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from webapp.reports.charts.drawing import (
    CHARACTER_PIXELS,
    LONGEST_TICK,
    Chart,
    Series,
    axis,
    lines,
    named_axis,
)

ROW_PIXELS = 34


def with_bands(chart: Chart, series: Sequence[Series]) -> Chart:
    """`chart` is the lines of these series. Hiding a line hides its band."""
    bands = [
        {
            "type": "scatter",
            "mode": "none",
            "x": [*one.x, *reversed(one.x)],
            "y": [*one.high, *reversed(one.low)],
            "fill": "toself",
            "fillcolor": one.look.colour,
            "opacity": 0.18,
            "hoverinfo": "skip",
            "showlegend": False,
            "legendgroup": str(at),
        }
        for at, one in enumerate(series)
    ]
    grouped = [trace | {"legendgroup": str(at)} for at, trace in enumerate(chart.traces)]
    return replace(chart, traces=bands + grouped, layout=chart.layout | {"legend": {"tracegroupgap": 0}})


def with_error_bars(chart: Chart, series: Sequence[Series]) -> Chart:
    """`chart` is the points of these series, which become large enough to show their symbols."""
    traces = [
        trace | {"marker": trace["marker"] | {"size": 10}, "error_y": _error_bars(one)}
        for trace, one in zip(chart.traces, series, strict=True)
    ]
    return replace(chart, traces=traces)


def forest(title: str, series: Sequence[Series], value_title: str, *, caption: str = "") -> Chart:
    """A line for each series, whose one value lies left or right of zero."""
    names = [one.name for one in series]
    y_axis = named_axis(names, range=[len(names) - 0.5, -0.5], fixedrange=True)
    x_axis = axis(value_title, zeroline=True, zerolinecolor="var(--muted)", rangemode="tozero")
    chart = lines(title, series, x_axis, y_axis, mode="markers", caption=caption)
    traces = [
        trace | {"x": one.y, "y": [at], "marker": trace["marker"] | {"size": 11}, "error_x": _error_bars(one)}
        for at, (trace, one) in enumerate(zip(chart.traces, series, strict=True))
    ]
    least_width = 220 + CHARACTER_PIXELS * min(max(map(len, names)), LONGEST_TICK)
    size = {"height": 70 + ROW_PIXELS * len(names), "meta": {"leastWidth": least_width}}
    return replace(chart, traces=traces, layout=chart.layout | size | {"showlegend": False})


def _error_bars(series: Series) -> dict[str, Any]:
    def distances(ends: Sequence[float | None]) -> list[float | None]:
        return [
            None if end is None or y is None else abs(end - y) for end, y in zip(ends, series.y, strict=False)
        ]

    return {
        "array": distances(series.high),
        "arrayminus": distances(series.low),
        "color": series.look.colour,
        "thickness": 1.5,
        "width": 3,
    }
