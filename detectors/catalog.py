"""Every detector, by name. Importing this imports no machine-learning library.

A detector joins by being declared in the `spec.py` of a package under `detectors.models`.
"""

from importlib import import_module, resources
from typing import get_args

from detectors.errors import UnsuitableError
from detectors.flows.manifest import Manifest
from detectors.models.controls.spec import HOST_LOOKUP, MAJORITY
from detectors.models.spec import DetectorSpec, Kind


def _declared() -> list[DetectorSpec]:
    folders = resources.files("detectors.models").iterdir()
    packages = sorted(folder.name for folder in folders if (folder / "spec.py").is_file())
    modules = [import_module(f"detectors.models.{package}.spec") for package in packages]
    specs = [
        value for module in modules for value in vars(module).values() if isinstance(value, DetectorSpec)
    ]
    return sorted(specs, key=lambda spec: get_args(Kind).index(spec.kind))


CATALOG = {spec.name: spec for spec in _declared()}


def find_detector(name: str) -> DetectorSpec:
    if name not in CATALOG:
        raise UnsuitableError(f"There is no detector `{name}`. The detectors are {', '.join(CATALOG)}.")
    return CATALOG[name]


def controls_for(manifest: Manifest) -> list[DetectorSpec]:
    return [MAJORITY, HOST_LOOKUP] if manifest.has_hosts else [MAJORITY]
