"""Figures as plain data. A detector says what to show; the pages decide how it looks."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field


class _Figure(BaseModel):
    title: str
    caption: str = ""


class Series(BaseModel):
    name: str
    x: list[float]
    y: list[float]


class Lines(_Figure):
    kind: Literal["lines"] = "lines"
    x_title: str
    y_title: str
    series: list[Series]


class Panel(BaseModel):
    title: str
    series: list[Series]


class Scatters(_Figure):
    """Side-by-side point clouds with one legend, and axes that mean nothing."""

    kind: Literal["scatters"] = "scatters"
    panels: list[Panel]


class Node(BaseModel):
    name: str
    group: str
    x: float
    y: float


class Edge(BaseModel):
    source: int
    target: int
    """Positions in `nodes`."""
    group: str


class Graph(_Figure):
    kind: Literal["graph"] = "graph"
    nodes: list[Node]
    edges: list[Edge]


class Image(BaseModel):
    row: str
    column: str
    """The headings of its place in the grid."""
    pixels: list[list[float]]
    """From 0 to 1."""


class Images(_Figure):
    kind: Literal["images"] = "images"
    images: list[Image]


class Table(_Figure):
    kind: Literal["table"] = "table"
    columns: list[str]
    rows: list[list[str | int | float | None]]


Figure = Annotated[Lines | Scatters | Graph | Images | Table, Field(discriminator="kind")]
