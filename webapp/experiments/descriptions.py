"""A detector as the API and the detectors page describe it."""

from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel, Field

from detectors.models.spec import DetectorSpec, Need, Preset, Variant


class Step(BaseModel):
    name: str
    options: dict[str, Any] = Field(description="Changes to the preset.")
    reference: str | None = Field(description="The variant that this one is compared with.")


class Detector(BaseModel):
    name: str
    title: str
    summary: str
    kind: str
    options: dict[str, Any] = Field(description="The JSON schema of its options.")
    presets: dict[Preset, dict[str, Any]]
    needs: list[Need] = Field(description="What a dataset must have for the `tuned` preset.")
    ablations: list[Step]
    sweeps: dict[str, list[Step]]

    @property
    def option_rows(self) -> list[tuple[str, Any, Any, str]]:
        """Each option's name, tuned value, paper value and meaning."""
        return [
            (name, self.presets["tuned"][name], self.presets["paper"][name], option.get("description", ""))
            for name, option in self.options["properties"].items()
        ]


def describe(spec: DetectorSpec) -> Detector:
    presets: tuple[Preset, ...] = ("tuned", "paper")
    return Detector(
        name=spec.name,
        title=spec.title,
        summary=spec.summary,
        kind=spec.kind,
        options=spec.options.model_json_schema(),
        presets={preset: spec.resolve(preset).model_dump(mode="json") for preset in presets},
        needs=sorted(spec.needs(spec.resolve())),
        ablations=_steps(spec.ablation),
        sweeps={name: _steps(variants) for name, variants in spec.sweeps.items()},
    )


def _steps(variants: Iterable[Variant]) -> list[Step]:
    return [Step(name=one.name, options=dict(one.options), reference=one.reference) for one in variants]
