"""Draws the figures that a detector reports about itself."""

from collections.abc import Sequence
from dataclasses import replace

from detectors.evaluation import figures
from webapp.reports.charts.colours import Look, looks_for
from webapp.reports.charts.drawing import Chart, Series, axis, grid_layout, lines, plain

NO_AXIS = {"visible": False}
IMAGE_SHARE = 0.9
"""Of its place in the grid. The rest is the gap to its neighbours."""


def charts_of(figure: figures.Figure, classes: Sequence[str]) -> list[Chart]:
    """A series that is named after a class has that class's colour in every figure. A table is no chart."""
    match figure:
        case figures.Lines():
            series = _styled(figure.series, _looks(classes, [one.name for one in figure.series]))
            axes = axis(figure.x_title, **_whole_ticks(series)), axis(figure.y_title)
            return [lines(figure.title, series, *axes, caption=figure.caption)]
        case figures.Scatters():
            looks = _looks(classes, [one.name for panel in figure.panels for one in panel.series])
            return [
                lines(panel.title, _styled(panel.series, looks), NO_AXIS, NO_AXIS, mode="markers")
                for panel in figure.panels
            ]
        case figures.Graph():
            return [_graph(figure)]
        case figures.Images():
            return [_images(figure)]
        case figures.Table():
            return []


def _whole_ticks(series: Sequence[Series]) -> dict[str, int]:
    """Left alone, Plotly puts ticks between a few epochs."""
    return {"dtick": 1} if {x for one in series for x in one.x} <= set(range(11)) else {}


def _looks(classes: Sequence[str], names: Sequence[str]) -> dict[str, Look]:
    known = classes if set(names) & set(classes) else []
    return looks_for(list(dict.fromkeys([*known, *names])))


def _styled(series: Sequence[figures.Series], looks: dict[str, Look]) -> list[Series]:
    return [Series(one.name, one.x, one.y, looks[one.name]) for one in series]


def _images(figure: figures.Images) -> Chart:
    rows = list(dict.fromkeys(image.row for image in figure.images))
    columns = list(dict.fromkeys(image.column for image in figure.images))
    traces = [
        {
            "type": "heatmap",
            "z": image.pixels,
            "x": _pixel_edges(columns.index(image.column), len(image.pixels[0])),
            "y": _pixel_edges(rows.index(image.row), len(image.pixels)),
            "zmin": 0,
            "zmax": 1,
            "colorscale": [[0, "black"], [1, "white"]],
            "showscale": False,
            "hoverinfo": "z",
        }
        for image in figure.images
    ]
    layout = grid_layout(rows, columns, row_pixels=96)
    layout["xaxis"] |= {"side": "top", "scaleanchor": "y", "constrain": "domain"}
    return Chart(figure.title, traces, layout, figure.caption)


def _pixel_edges(place: int, pixels: int) -> list[float]:
    return [place + IMAGE_SHARE * (edge / pixels - 0.5) for edge in range(pixels + 1)]


def _graph(graph: figures.Graph) -> Chart:
    edge_groups = sorted({edge.group for edge in graph.edges})
    node_groups = sorted({node.group for node in graph.nodes})
    looks = _looks([], edge_groups + node_groups)
    edges = [_edges(graph, group, looks[group]) for group in edge_groups]
    chart = lines(graph.title, edges, NO_AXIS, NO_AXIS, caption=graph.caption)
    strokes = [trace | {"hoverinfo": "skip", "line": trace["line"] | {"width": 1}} for trace in chart.traces]
    dots = [_nodes(graph, group, looks[group]) for group in node_groups]
    return replace(chart, traces=strokes + dots, layout=chart.layout | {"height": 480})


def _edges(graph: figures.Graph, group: str, look: Look) -> Series:
    """One line for all edges of the group, with a gap after each."""
    x: list[float | None] = []
    y: list[float | None] = []
    for edge in graph.edges:
        if edge.group == group:
            source, target = graph.nodes[edge.source], graph.nodes[edge.target]
            x += [source.x, target.x, None]
            y += [source.y, target.y, None]
    return Series(group, x, y, look)


def _nodes(graph: figures.Graph, group: str, look: Look) -> dict[str, object]:
    nodes = [node for node in graph.nodes if node.group == group]
    return {
        "type": "scatter",
        "mode": "markers",
        "name": plain(group),
        "x": [node.x for node in nodes],
        "y": [node.y for node in nodes],
        "hovertext": [plain(node.name) for node in nodes],
        "hoverinfo": "text",
        "marker": {"color": look.colour, "size": 8, "line": {"color": "var(--surface)", "width": 1}},
    }
