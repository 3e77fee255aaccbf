"""Sums up a table of scored flows: by host, and over time."""

from datetime import datetime

import polars as pl
from pydantic import BaseModel

MOST_HOSTS = 200
TIMELINE_STEPS = 120


class HostAlerts(BaseModel):
    host: str
    alerts: int
    flows: int
    highest_score: float
    likeliest_attack: str
    destinations: int
    first: datetime | None
    last: datetime | None


class Period(BaseModel):
    start: datetime
    flows: int
    alerts: int


def ranked_alerts(scored: pl.DataFrame) -> pl.DataFrame:
    return scored.filter("alert").sort("score", "row", descending=[True, False])


def alerts_by_host(scored: pl.DataFrame) -> list[HostAlerts]:
    """The sources with the most alerts."""

    def of_alerts(column: str) -> pl.Expr:
        return pl.col(column).filter("alert")

    by_host = scored.drop_nulls("source").group_by(host="source")
    hosts = by_host.agg(
        alerts=pl.col("alert").sum(),
        flows=pl.len(),
        highest_score=of_alerts("score").max(),
        likeliest_attack=of_alerts("likeliest_attack").mode().min(),
        destinations=of_alerts("destination").n_unique(),
        first=of_alerts("time").min(),
        last=of_alerts("time").max(),
    )
    worst = hosts.filter(pl.col("alerts") > 0).sort(
        "alerts", "highest_score", "host", descending=[True, True, False]
    )
    return [HostAlerts(**host) for host in worst.head(MOST_HOSTS).to_dicts()]


def timeline(scored: pl.DataFrame) -> list[Period]:
    """Equal periods of whole seconds, the empty ones too."""
    timed = scored.select("time", "alert").drop_nulls()
    if timed.is_empty():
        return []
    span = timed.select((pl.col("time").max() - pl.col("time").min()).dt.total_seconds()).item()
    every = f"{span // TIMELINE_STEPS + 1}s"
    periods = timed.group_by(start=pl.col("time").dt.truncate(every)).agg(
        flows=pl.len(), alerts=pl.col("alert").sum()
    )
    return [
        Period(**period)
        for period in periods.sort("start").upsample("start", every=every).fill_null(0).to_dicts()
    ]
