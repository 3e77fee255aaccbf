"""A form for a detector's options, made from the JSON schema of their pydantic model.

It only collects values. The model checks them, as it does for the API.
"""

import json
from collections.abc import Mapping
from typing import Any

from django import forms

from detectors.models.spec import DetectorSpec, Preset

BAR = "|"
"""Stands between the values of a sweep. Commas are taken: they stand between the items of a list."""


def shown(value: Any) -> str:
    """An option's value as a person would write it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(map(shown, value)) or "none"
    if isinstance(value, dict):
        return ", ".join(f"{key} → {shown(item)}" for key, item in value.items())
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "none" if value is None else str(value)


class OptionsForm(forms.Form):
    """A field that is left blank keeps the preset's value, which it shows meanwhile."""

    def __init__(self, spec: DetectorSpec, data: Mapping[str, Any] | None = None) -> None:
        super().__init__(data, prefix=spec.name)
        self.spec = spec
        self.schema = spec.options.model_json_schema()["properties"]
        tuned, paper = (spec.resolve(preset).model_dump(mode="json") for preset in ("tuned", "paper"))
        for name, option in self.schema.items():
            preset = shown(tuned[name])
            if paper[name] != tuned[name]:
                preset += f" (paper: {shown(paper[name])})"
            self.fields[name] = _field(name, option, preset)

    def changes(self) -> dict[str, Any]:
        """The options that have one value."""
        return {name: values[0] for name in self.fields if len(values := self._values(name)) == 1}

    def grid(self) -> dict[str, list[Any]]:
        """The options that have several."""
        return {name: values for name in self.fields if len(values := self._values(name)) > 1}

    def typed(self, preset: Preset, options: Mapping[str, Any]) -> dict[str, str]:
        """What to put in the fields to get from the preset to these options."""
        usual = self.spec.resolve(preset).model_dump(mode="json")
        return {
            self.add_prefix(name): json.dumps(value) if _choices(self.schema[name]) else shown(value)
            for name, value in options.items()
            if name in usual and value != usual[name]
        }

    def _values(self, name: str) -> list[Any]:
        texts = [text.strip() for text in (self[name].data or "").split(BAR)]
        return [_value(text, self.schema[name]) for text in texts if text]


def _choices(option: dict[str, Any]) -> list[Any]:
    return [True, False] if option.get("type") == "boolean" else option.get("enum", [])


def _field(name: str, option: dict[str, Any], preset: str) -> forms.Field:
    common = {"label": name, "help_text": option.get("description", ""), "required": False}
    if choices := _choices(option):
        listed = [(json.dumps(choice), shown(choice)) for choice in choices]
        sweep = (BAR.join(value for value, _ in listed), "sweep: try each")
        return forms.ChoiceField(choices=[("", f"preset: {preset}"), *listed, sweep], **common)
    return forms.CharField(widget=forms.TextInput({"placeholder": preset}), **common)


def _value(text: str, option: dict[str, Any]) -> Any:
    if option.get("type") == "array":
        items = [] if text == "none" else text.strip("[]").replace(",", " ").split()
        return [_literal(item) for item in items]
    return _literal(text)


def _literal(text: str) -> Any:
    try:
        return None if text == "none" else json.loads(text)
    except (ValueError, RecursionError):
        return text
