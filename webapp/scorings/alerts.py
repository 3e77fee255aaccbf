"""A scoring's alerts, read a page at a time."""

import polars as pl
from pydantic import Field

from detectors.evaluation.flow_keys import FlowKeys


class Alert(FlowKeys):
    score: float = Field(description="The probability of any attack.")
    likeliest_attack: str


class AlertPages:
    """As much of a sequence as a paginator needs."""

    def __init__(self, alerts: pl.LazyFrame) -> None:
        self._alerts = alerts.select(*Alert.model_fields)

    def __len__(self) -> int:
        return self._alerts.select(pl.len()).collect().item()

    def __getitem__(self, part: slice) -> list[Alert]:
        page = self._alerts.slice(part.start, part.stop - part.start).collect()
        return [Alert(**alert) for alert in page.to_dicts()]
