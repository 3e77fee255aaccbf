"""Makes a new dataset by planting a botnet among another's benign flows.

A planted flow is a benign flow of the same window, drawn at random and given the addresses of two bots.
It takes that flow's place: a copy beside it would be given away by having a twin. So features, times,
ports and row order are exactly the source's, and say nothing of the label.
"""

from pathlib import Path

import numpy as np
import polars as pl

from detectors.errors import UnsuitableError
from detectors.flows.columns import BENIGN, DESTINATION, LABEL, SOURCE, TIME
from detectors.flows.manifest import Finding, Manifest
from detectors.flows.overlays import draw_calls
from detectors.flows.planted_options import PlantingOptions, check_plantable
from detectors.flows.table import FlowTable
from detectors.flows.writing import Origin, write_table

VERSION = 1
"""Part of the new table's hash. Raise it when the same options come to plant other flows."""
PLANTED = "Planted botnet"
UNVERIFIED = "Background"
FEWEST_BOTS = 3

_ROW = "@row"
_WINDOW = "@window"


def plant_botnet(source: FlowTable, into: Path, options: PlantingOptions) -> FlowTable:
    """Writes the new table into the folder `into`. Raises UnsuitableError, and then leaves nothing behind."""
    manifest = source.manifest
    check_plantable(manifest)
    flows = _benign_flows(source).with_row_index(_ROW)
    windows = _windows(flows, options.window_seconds)
    random = np.random.default_rng(options.seed)
    botnets = [calls for window in windows if (calls := _plant_in(window, options, random)) is not None]
    if not botnets:
        raise UnsuitableError(
            f"No window has enough hosts and benign flows for {FEWEST_BOTS} bots. "
            "Choose longer windows, or a larger share of the hosts."
        )
    planted = pl.concat(botnets).with_columns(pl.lit(PLANTED).alias(LABEL))
    origin = Origin(
        identity=f"planted {VERSION} in {manifest.hash}: {options.model_dump_json()}",
        format=manifest.format,
        files=[file.model_copy(update={"skipped_lines": {}}) for file in manifest.files],
        families=dict.fromkeys(_benign_labels(manifest), BENIGN),
        synthetic="yes" if manifest.synthetic == "yes" else "partly",
        findings=[_describe(options, len(botnets), len(windows), manifest)],
    )
    return write_table(flows.update(planted.lazy(), on=_ROW).drop(_ROW), into, origin)


def _benign_labels(manifest: Manifest) -> list[str]:
    return [label for label, family in manifest.families.items() if family == BENIGN] or [UNVERIFIED]


def _benign_flows(source: FlowTable) -> pl.LazyFrame:
    if not source.manifest.classes:
        return source.flows.with_columns(pl.lit(UNVERIFIED).alias(LABEL))
    return source.flows.filter(pl.col(LABEL).is_in(_benign_labels(source.manifest)))


def _windows(flows: pl.LazyFrame, seconds: int) -> list[pl.DataFrame]:
    """Aligned to the clock, as the detectors' windows are."""
    window = (pl.col(TIME).dt.epoch("us") // (seconds * 1_000_000)).alias(_WINDOW)
    outline = flows.select(_ROW, SOURCE, DESTINATION, window).drop_nulls(_WINDOW)
    return outline.collect().partition_by(_WINDOW)


def _plant_in(
    window: pl.DataFrame, options: PlantingOptions, random: np.random.Generator
) -> pl.DataFrame | None:
    """The rows that become the window's botnet, with their new addresses. None if it is too small for one."""
    hosts = pl.concat([window[SOURCE], window[DESTINATION]]).drop_nulls().unique(maintain_order=True)
    count = round(options.host_share * len(hosts))
    while count >= FEWEST_BOTS:
        callers, called = draw_calls(options.topology, count, options.peers, random)
        if len(callers) <= window.height // 2:
            bots = hosts.gather(random.choice(len(hosts), count, replace=False))
            rows = window[_ROW].gather(random.choice(window.height, len(callers), replace=False))
            return pl.DataFrame({_ROW: rows, SOURCE: bots.gather(callers), DESTINATION: bots.gather(called)})
        # At least half of the flows stay benign, so the botnet shrinks to fit.
        count = count * (window.height // 2) // len(callers)
    return None


def _describe(options: PlantingOptions, planted: int, windows: int, source: Manifest) -> Finding:
    background = "benign flows" if source.classes else "unlabelled flows, which are taken to be benign"
    return Finding(
        code="planted",
        message=f"A {options.topology} botnet was planted among the source's {background}, on up to "
        f"{100 * options.host_share:g}% of the hosts in {planted:,} of {windows:,} windows of "
        f"{options.window_seconds:,} seconds (peers: {options.peers}, seed: {options.seed}). Only who talks "
        "to whom reveals it, so give graph detectors windows of the same length.",
        classes=[PLANTED],
    )
