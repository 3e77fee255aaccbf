"""From an order to its variants, each named and with every option settled."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any, cast

from detectors.catalog import controls_for, find_detector
from detectors.errors import UnsuitableError
from detectors.flows.manifest import Manifest
from detectors.models.spec import DetectorSpec, Preset
from webapp.experiments.models import Variant
from webapp.experiments.options_form import shown
from webapp.experiments.orders import MOST_RUNS, ExperimentOrder, VariantOrder


def variants_of(order: ExperimentOrder, manifest: Manifest) -> list[Variant]:
    """Unsaved: those that were asked for, then the controls that were not."""
    if order.ablation:
        variants = _study(find_detector(order.ablation), order)
        _require_few_enough(len(variants), order.seeds)
    else:
        # Counted before any grid is written out.
        _require_few_enough(sum(one.count for one in order.variants), order.seeds)
        variants = [_ordered(one, point) for one in order.variants for point in _points(one)]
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


def _require_few_enough(variant_count: int, seeds: list[int]) -> None:
    if (runs := variant_count * len(seeds)) > MOST_RUNS:
        raise UnsuitableError(f"That is {runs:,} runs, and an experiment can have at most {MOST_RUNS}.")


def _points(order: VariantOrder) -> list[dict[str, Any]]:
    """Every combination of its grid's values. With no grid, that is one empty point."""
    return [dict(zip(order.grid, values, strict=True)) for values in product(*order.grid.values())]


def _ordered(order: VariantOrder, point: dict[str, Any]) -> Variant:
    spec = find_detector(order.detector)
    variant = _variant(spec, order.preset, order.options | point, swept=point)
    remarks = [f"{key}={shown(value)}" for key, value in variant.point.items()]
    if not order.name:
        remarks = _departures(spec, variant) + remarks
    title = order.name or spec.title
    variant.name = f"{title} ({', '.join(remarks)})" if remarks else title
    return variant


def _departures(spec: DetectorSpec, variant: Variant) -> list[str]:
    """How it differs from the detector's defaults, apart from what is swept."""
    expected = spec.resolve(cast(Preset, variant.preset)).model_dump(mode="json") | variant.point
    changes = [f"{key}={shown(value)}" for key, value in variant.options.items() if value != expected[key]]
    return ["paper", *changes] if variant.preset == "paper" and spec.paper else changes


def _study(spec: DetectorSpec, order: ExperimentOrder) -> list[Variant]:
    if order.sweep and order.sweep not in spec.sweeps:
        known = ", ".join(spec.sweeps) or "none"
        raise UnsuitableError(f"{spec.name} has no sweep `{order.sweep}`. Its sweeps: {known}.")
    steps = spec.sweeps[order.sweep] if order.sweep else spec.ablation
    if not steps:
        raise UnsuitableError(f"{spec.name} has no ablation. List its variants instead.")
    swept = dict.fromkeys(key for step in steps for key in step.options) if order.sweep else {}
    return [
        _variant(
            spec,
            order.preset,
            {**order.options, **step.options},
            swept=swept,
            name=f"{spec.title}: {step.name}",
            reference=f"{spec.title}: {step.reference}" if step.reference else "",
        )
        for step in steps
    ]


def _variant(
    spec: DetectorSpec, preset: Preset, changes: Mapping[str, Any], swept: Iterable[str] = (), **fields: Any
) -> Variant:
    options = spec.resolve(preset, changes).model_dump(mode="json")
    point = {key: options[key] for key in swept}
    return Variant(detector=spec.name, preset=preset, options=options, point=point, **fields)
