"""From an order to its variants, each named and with every option settled."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from detectors.catalog import controls_for, find_detector
from detectors.errors import UnsuitableError
from detectors.flows.manifest import Manifest
from detectors.models.spec import DetectorSpec, Preset
from webapp.experiments.models import Variant
from webapp.experiments.options_form import shown
from webapp.experiments.orders import ExperimentOrder, VariantOrder


def variants_of(order: ExperimentOrder, manifest: Manifest) -> list[Variant]:
    """Unsaved: those that were asked for, then the controls that were not."""
    if order.ablation:
        variants = _study(find_detector(order.ablation), order)
    else:
        variants = [_ordered(one) for one in order.variants]
    asked_for = {variant.detector for variant in variants}
    variants += [
        _variant(spec, "tuned", {}, name=spec.title, is_added=True)
        for spec in controls_for(manifest)
        if spec.name not in asked_for
    ]
    name, uses = Counter(variant.name for variant in variants).most_common(1)[0]
    if uses > 1:
        raise UnsuitableError(f"{name} is listed twice. Remove one, or give them different names.")
    return variants


def _ordered(order: VariantOrder) -> Variant:
    spec = find_detector(order.detector)
    variant = _variant(spec, order.preset, order.options)
    preset = spec.resolve(order.preset).model_dump(mode="json")
    changes = [f"{key}={shown(value)}" for key, value in variant.options.items() if value != preset[key]]
    if order.preset == "paper" and spec.paper:
        changes.insert(0, "paper")
    variant.name = order.name or (f"{spec.title} ({', '.join(changes)})" if changes else spec.title)
    return variant


def _study(spec: DetectorSpec, order: ExperimentOrder) -> list[Variant]:
    if order.sweep and order.sweep not in spec.sweeps:
        known = ", ".join(spec.sweeps) or "none"
        raise UnsuitableError(f"{spec.name} has no sweep `{order.sweep}`. Its sweeps: {known}.")
    steps = spec.sweeps[order.sweep] if order.sweep else spec.ablation
    if not steps:
        raise UnsuitableError(f"{spec.name} has no ablation. List its variants instead.")
    return [
        _variant(
            spec,
            order.preset,
            {**order.options, **step.options},
            name=f"{spec.title}: {step.name}",
            reference=f"{spec.title}: {step.reference}" if step.reference else "",
        )
        for step in steps
    ]


def _variant(spec: DetectorSpec, preset: Preset, changes: Mapping[str, Any], **fields: Any) -> Variant:
    options = spec.resolve(preset, changes).model_dump(mode="json")
    return Variant(detector=spec.name, preset=preset, options=options, **fields)
