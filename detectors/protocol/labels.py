"""Groups a dataset's fine labels into the classes of a protocol."""

from dataclasses import dataclass

from detectors.errors import UnsuitableError
from detectors.flows.columns import BENIGN
from detectors.flows.manifest import Manifest
from detectors.protocol.options import Labels, Protocol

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
    _check_map(protocol.labels, manifest)
    held_out = _held_out_labels(manifest, protocol.hold_out)
    class_of = class_of_each_label(manifest, protocol.labels)
    class_of = {label: name for label, name in class_of.items() if label not in held_out}
    if protocol.hold_out in class_of.values():
        raise UnsuitableError(f"{protocol.hold_out} is held out, so no other label can be mapped to it.")
    if len(names := set(class_of.values())) < 2:
        held = f"only the class {names.pop()}" if names else "no class"
        raise UnsuitableError(f"With these labels there is {held} to learn. A detector needs at least two.")
    # A class of its own under every grouping, so that it can be seen how much of it is caught.
    class_of |= {label: manifest.families[label] for label in held_out}
    names = set(class_of.values())
    with_attacks = {name for label, name in class_of.items() if manifest.families[label] != BENIGN}
    benign = {name for name in names if name == BENIGN or name not in with_attacks}
    classes = sorted(names, key=lambda name: (name != BENIGN, name not in benign, name.casefold(), name))
    return Grouping(class_of, classes, classes[: len(benign)])


def class_of_each_label(manifest: Manifest, labels: Labels) -> dict[str, str]:
    families = {label: manifest.families[label] for label in manifest.classes}
    match labels:
        case "families":
            return families
        case "fine":
            return {label: label for label in families}
        case "binary":
            return {label: BENIGN if family == BENIGN else ATTACK for label, family in families.items()}
        case own_map:
            chosen = {label: own_map.get(label, family) for label, family in families.items()}
            return {label: name for label, name in chosen.items() if name is not None}


def _check_map(labels: Labels, manifest: Manifest) -> None:
    if isinstance(labels, dict) and (unknown := sorted(labels.keys() - manifest.classes.keys())):
        raise UnsuitableError(
            f"The label map names {', '.join(unknown)}, which the dataset does not have. "
            f"Its labels are {', '.join(manifest.classes)}."
        )


def _held_out_labels(manifest: Manifest, family: str | None) -> list[str]:
    attacks = sorted({manifest.families[label] for label in manifest.classes} - {BENIGN})
    if family is not None and family not in attacks:
        raise UnsuitableError(f"Cannot hold out {family}: the attack families are {', '.join(attacks)}.")
    return [label for label in manifest.classes if manifest.families[label] == family]
