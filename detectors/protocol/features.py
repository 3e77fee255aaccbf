"""Which of a table's columns a protocol lets detectors see."""

import polars as pl
from pydantic import BaseModel

from detectors.errors import UnsuitableError
from detectors.flows.columns import DESTINATION_PORT, PORTABLE_NUMERIC, PROTOCOL
from detectors.flows.formats import cic
from detectors.flows.manifest import Manifest
from detectors.flows.names import column_key
from detectors.protocol.options import Protocol


class FeatureSet(BaseModel):
    numeric: list[str]
    categorical: list[str]

    @property
    def names(self) -> list[str]:
        return self.numeric + self.categorical


def choose_features(manifest: Manifest, protocol: Protocol) -> FeatureSet:
    offered = _offered(manifest, protocol)
    known = {*offered.names, *manifest.features}
    if unknown := [name for name in protocol.exclude if name not in known]:
        raise UnsuitableError(
            f"Cannot exclude {', '.join(unknown)}: the features are {', '.join(offered.names)}."
        )
    chosen = FeatureSet(
        numeric=[name for name in offered.numeric if name not in protocol.exclude],
        categorical=[name for name in offered.categorical if name not in protocol.exclude],
    )
    if not chosen.names:
        raise UnsuitableError("No feature is left to learn from.")
    return chosen


def match_features(wanted: FeatureSet, manifest: Manifest) -> dict[str, str]:
    """Another dataset's column for each feature, which it may spell another way."""
    standard = [DESTINATION_PORT] * manifest.has_destination_port
    standard += [*PORTABLE_NUMERIC, PROTOCOL] * manifest.has_portable
    matches = {name: name for name in standard}
    # Nothing shows that a column is categorical in a file where it is empty.
    constant = [
        name for found in manifest.findings if found.code == "constant_columns" for name in found.columns
    ]
    for ours, theirs in (
        (wanted.numeric, manifest.numeric),
        (wanted.categorical, manifest.categorical + constant),
    ):
        respelled = {_spelling(name): name for name in theirs}
        for name in ours:
            if not name.startswith("@"):
                matches[name] = name if name in theirs else respelled.get(_spelling(name), "")
    if missing := [name for name in wanted.names if not matches.get(name)]:
        advice = "" if missing[0].startswith("@") else " Only `portable` features carry over between formats."
        raise UnsuitableError(f"The dataset lacks the features {', '.join(missing)}.{advice}")
    return {name: matches[name] for name in wanted.names}


def feature_columns(wanted: FeatureSet, manifest: Manifest) -> list[pl.Expr]:
    """That dataset's columns, under the wanted names."""
    return [
        pl.col(match).cast(pl.Float64 if name in wanted.numeric else pl.String).alias(name)
        for name, match in match_features(wanted, manifest).items()
    ]


def _spelling(name: str) -> str:
    """CICFlowMeter's releases abbreviate their columns differently, and are often tested on one another."""
    return cic.respell([column_key(name)])[0]


def _offered(manifest: Manifest, protocol: Protocol) -> FeatureSet:
    match protocol.features:
        case "flow":
            return FeatureSet(numeric=manifest.numeric, categorical=manifest.categorical)
        case "flow+port":
            if not manifest.has_destination_port:
                raise UnsuitableError("`flow+port` needs a destination port, and this dataset has none.")
            return FeatureSet(numeric=[*manifest.numeric, DESTINATION_PORT], categorical=manifest.categorical)
        case "portable":
            if not manifest.has_portable:
                raise UnsuitableError(
                    "`portable` needs duration, packets, bytes each way and protocol, "
                    "and this dataset lacks some of them."
                )
            return FeatureSet(numeric=list(PORTABLE_NUMERIC), categorical=[PROTOCOL])
