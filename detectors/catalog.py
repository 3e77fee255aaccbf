"""Every detector, by name. Importing this imports no machine-learning library.

A detector joins by being declared in the `spec.py` of a package under `detectors.models`, or under
the entry point `flowjury.detectors` of any installed package.
"""

import logging
from importlib import import_module, metadata, resources
from typing import get_args

from detectors.errors import UnsuitableError
from detectors.flows.manifest import Manifest
from detectors.models.controls.spec import HOST_LOOKUP, MAJORITY
from detectors.models.spec import DetectorSpec, Kind

ENTRY_POINTS = "flowjury.detectors"


def _declared() -> list[DetectorSpec]:
    folders = resources.files("detectors.models").iterdir()
    packages = sorted(folder.name for folder in folders if (folder / "spec.py").is_file())
    modules = [import_module(f"detectors.models.{package}.spec") for package in packages]
    return [value for module in modules for value in vars(module).values() if isinstance(value, DetectorSpec)]


def _gather() -> dict[str, DetectorSpec]:
    specs = {spec.name: spec for spec in _declared()}
    for entry_point in sorted(metadata.entry_points(group=ENTRY_POINTS), key=lambda entry: entry.name):
        try:
            spec = entry_point.load()
            if not isinstance(spec, DetectorSpec) or spec.name in specs or spec.kind not in get_args(Kind):
                raise TypeError("It must be a DetectorSpec of a known kind, with a name of its own.")
            specs[spec.name] = spec
        except Exception as error:  # One colleague's broken package must not take the site down.
            logging.getLogger(__name__).warning("The detector %s is left out: %r", entry_point.value, error)
    return dict(sorted(specs.items(), key=lambda item: get_args(Kind).index(item[1].kind)))


CATALOG = _gather()


def find_detector(name: str) -> DetectorSpec:
    if name not in CATALOG:
        raise UnsuitableError(f"There is no detector `{name}`. The detectors are {', '.join(CATALOG)}.")
    return CATALOG[name]


def controls_for(manifest: Manifest) -> list[DetectorSpec]:
    return [MAJORITY, HOST_LOOKUP] if manifest.has_hosts else [MAJORITY]
