"""Every detector, by name. Importing this imports no machine-learning library."""

from detectors.errors import UnsuitableError
from detectors.flows.manifest import Manifest
from detectors.models.controls.spec import HOST_LOOKUP, MAJORITY
from detectors.models.spec import DetectorSpec
from detectors.models.stegcn.spec import STEGCN
from detectors.models.xgboost.spec import XGBOOST

_SPECS: list[DetectorSpec] = [
    STEGCN,
    XGBOOST,
    MAJORITY,
    HOST_LOOKUP,
]
CATALOG = {spec.name: spec for spec in _SPECS}


def find_detector(name: str) -> DetectorSpec:
    if name not in CATALOG:
        raise UnsuitableError(f"There is no detector `{name}`. The detectors are {', '.join(CATALOG)}.")
    return CATALOG[name]


def controls_for(manifest: Manifest) -> list[DetectorSpec]:
    return [MAJORITY, HOST_LOOKUP] if manifest.has_hosts else [MAJORITY]
