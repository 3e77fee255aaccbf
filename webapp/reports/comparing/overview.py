"""Runs that were judged on different flows: side by side, and never averaged or ranked together."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field

from webapp.reports.comparing.comparison import Comparison


class Overview(BaseModel):
    comparable: Literal[False] = False
    comparisons: list[Comparison] = Field(description="One for each dataset and protocol.")
    warnings: list[str] = []


def alone_or_side_by_side(comparisons: Sequence[Comparison]) -> Comparison | Overview:
    return comparisons[0] if len(comparisons) == 1 else Overview(comparisons=list(comparisons))
