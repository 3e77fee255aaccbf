"""Small flow tables, made in memory."""

from datetime import datetime

import numpy as np
import polars as pl

from detectors.flows import columns
from detectors.flows.columns import BENIGN, DESTINATION, DESTINATION_PORT, FILE, LABEL, SOURCE, TIME
from detectors.flows.manifest import Manifest, SourceFile
from detectors.flows.table import FlowTable
from detectors.protocol.encoding import Features
from detectors.protocol.flows import Flows

START = datetime(2024, 1, 1)
STANDARD_COLUMNS = {
    FILE: pl.UInt32,
    TIME: pl.Datetime("us"),
    SOURCE: pl.String,
    DESTINATION: pl.String,
    columns.SOURCE_PORT: pl.Int32,
    DESTINATION_PORT: pl.Int32,
    columns.PROTOCOL: pl.String,
    LABEL: pl.String,
    **dict.fromkeys(columns.PORTABLE_NUMERIC, pl.Float64),
}


def at(seconds):
    """Times, so many seconds after the start. NaN is an unknown time."""
    microseconds = pl.Series(np.asarray(seconds, float) * 1e6).fill_nan(None).cast(pl.Int64)
    return microseconds.cast(pl.Duration("us")) + START


def table_of(flows, families=None, **manifest):
    """`flows` is a frame or a dict of columns. Standard columns that it lacks are null."""
    flows = pl.DataFrame(flows)
    features = [name for name in flows.columns if name not in STANDARD_COLUMNS]
    numeric = [name for name in features if flows[name].dtype != pl.String]
    flows = flows.select(
        *(
            (pl.col(name) if name in flows else pl.lit(0 if name == FILE else None)).cast(kind).alias(name)
            for name, kind in STANDARD_COLUMNS.items()
        ),
        *(pl.col(name).cast(pl.Float64) if name in numeric else name for name in features),
    )
    classes = dict(flows[LABEL].drop_nulls().value_counts().sort(LABEL).iter_rows())
    facts = {
        "hash": str(flows.hash_rows().sum()),
        "format": "table",
        "files": [
            SourceFile(name=f"{number}.csv", digest=f"{flows.hash_rows().sum()} {number}", rows=rows)
            for number, rows in flows[FILE].value_counts().sort(FILE).iter_rows()
        ],
        "rows": flows.height,
        "classes": classes,
        "families": {label: label for label in classes} | (families or {}),
        "numeric": numeric,
        "categorical": [name for name in features if name not in numeric],
        "has_time": flows[TIME].count() > 0,
        "has_hosts": flows[SOURCE].count() > 0,
        "has_destination_port": flows[DESTINATION_PORT].count() > 0,
        "has_portable": flows[columns.DURATION].count() > 0,
        "start": flows[TIME].min(),
        "end": flows[TIME].max(),
    }
    return FlowTable(flows.lazy(), Manifest(**(facts | manifest)))


def easy_flows(count=900, seed=0):
    """Three classes that their features tell apart, sent in bursts by a few hosts over an hour."""
    random = np.random.default_rng(seed)
    burst = np.arange(count) // 6
    kind = np.array([0, 1, 0, 2, 0])[burst % 5]
    protocol = np.where(random.random(count) < np.array([0.3, 0.1, 0.8])[kind], "udp", "tcp")

    def around(*by_class):
        return np.array(by_class)[kind] * random.lognormal(0, 0.3, count)

    return pl.DataFrame(
        {
            TIME: at(np.sort(random.uniform(0, 3600, count))),
            SOURCE: [f"10.0.0.{host}" for host in random.integers(6, size=count)[burst]],
            DESTINATION: [f"10.0.1.{host}" for host in random.integers(5, size=count)],
            columns.SOURCE_PORT: random.integers(1024, 1027, count),
            DESTINATION_PORT: random.choice([53, 80, 443], count),
            columns.PROTOCOL: protocol,
            LABEL: np.array([BENIGN, "Flood", "Scan"])[kind],
            "duration": around(1, 8, 0.1),
            "packets": around(20, 300, 20).round(),
            "src_bytes": around(900, 900, 60).round(),
            "dst_bytes": around(5000, 400, 5000).round(),
            "noise": random.normal(size=count),
            "protocol": protocol,
            "state": random.choice(["closed", "reset"], count),
        }
    )


def flows_of(keys):
    """A stream with these keys and no features, in which every flow is judged."""
    frame = table_of(keys).flows.collect()
    everyone = np.arange(frame.height)
    return Flows(
        frame, everyone, everyone, Features(np.empty((frame.height, 0)), np.empty((frame.height, 0)))
    )
