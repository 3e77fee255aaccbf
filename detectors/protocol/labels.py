"""Groups a dataset's fine labels into the classes of a protocol."""

from dataclasses import dataclass

from detectors.errors import UnsuitableError
from detectors.flows.columns import BENIGN
from detectors.flows.manifest import Manifest
from detectors.protocol.options import Protocol

ATTACK = "Attack"


@dataclass(frozen=True)
class Grouping:
    class_of: dict[str, str]
    """By fine label. Labels that are left out are absent."""
    classes: list[str]
    """Benign classes first, then by name."""
    benign: list[str]
    """More than one where `fine` keeps, say, CTU-13's Background apart from its verified traffic."""


def group_labels(manifest: Manifest, protocol: Protocol) -> Grouping:
    if not manifest.classes:
        raise UnsuitableError("This dataset has no labels, so nothing can be trained or judged on it.")
    class_of = _class_of_each_label(manifest, protocol)
    names = set(class_of.values())
    if len(names) < 2:
        held = f"only the class {names.pop()}" if names else "no class"
        raise UnsuitableError(f"With these labels the dataset has {held}. A detector needs at least two.")
    with_attacks = {name for label, name in class_of.items() if manifest.families[label] != BENIGN}
    benign = {name for name in names if name == BENIGN or name not in with_attacks}
    classes = sorted(names, key=lambda name: (name != BENIGN, name not in benign, name.casefold(), name))
    return Grouping(class_of, classes, classes[: len(benign)])


def _class_of_each_label(manifest: Manifest, protocol: Protocol) -> dict[str, str]:
    families = {label: manifest.families[label] for label in manifest.classes}
    match protocol.labels:
        case "families":
            return families
        case "fine":
            return {label: label for label in families}
        case "binary":
            return {label: BENIGN if family == BENIGN else ATTACK for label, family in families.items()}
        case own_map:
            if unknown := sorted(own_map.keys() - families.keys()):
                raise UnsuitableError(
                    f"The label map names {', '.join(unknown)}, which the dataset does not have. "
                    f"Its labels are {', '.join(families)}."
                )
            chosen = {label: own_map.get(label, family) for label, family in families.items()}
            return {label: name for label, name in chosen.items() if name is not None}
