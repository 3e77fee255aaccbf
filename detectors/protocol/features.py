"""Which of a table's columns a protocol lets detectors see."""

from pydantic import BaseModel

from detectors.errors import UnsuitableError
from detectors.flows.columns import DESTINATION_PORT, PORTABLE_NUMERIC, PROTOCOL
from detectors.flows.manifest import Manifest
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
