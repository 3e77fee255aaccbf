"""A scoring's alerts, read a page at a time."""

from datetime import datetime

import polars as pl
from pydantic import BaseModel, Field


class Alert(BaseModel):
    row: int
    score: float = Field(description="The probability of any attack.")
    likeliest_attack: str
    time: datetime | None
    source: str | None
    destination: str | None
    source_port: int | None
    destination_port: int | None
    protocol: str | None
    label: str | None = Field(description="Where the dataset has labels. The model saw none.")


class AlertPages:
    """As much of a sequence as a paginator needs."""

    def __init__(self, alerts: pl.LazyFrame) -> None:
        self._alerts = alerts.select(*Alert.model_fields)

    def __len__(self) -> int:
        return self._alerts.select(pl.len()).collect().item()

    def __getitem__(self, part: slice) -> list[Alert]:
        page = self._alerts.slice(part.start, part.stop - part.start).collect()
        return [Alert(**alert) for alert in page.to_dicts()]
