"""A dataset as everything downstream sees it: one Parquet file and its manifest."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import polars as pl

from detectors.flows.manifest import Manifest
from detectors.flows.profile import Profile

FLOWS_FILE = "flows.parquet"
MANIFEST_FILE = "manifest.json"
PROFILE_FILE = "profile.json"


@dataclass(frozen=True)
class FlowTable:
    """Every flow of the input, in the input's order: the columns of `columns.py`, then the features."""

    flows: pl.LazyFrame
    manifest: Manifest

    @classmethod
    def open(cls, folder: Path) -> Self:
        manifest = Manifest.model_validate_json((folder / MANIFEST_FILE).read_bytes())
        return cls(pl.scan_parquet(folder / FLOWS_FILE, glob=False), manifest)


def read_profile(folder: Path) -> Profile:
    return Profile.model_validate_json((folder / PROFILE_FILE).read_bytes())
