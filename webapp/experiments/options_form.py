"""A form for a detector's options, made from the JSON schema of their pydantic model.

It only collects values. The model checks them, as it does for the API.
"""

import json
from collections.abc import Mapping
from typing import Any

from django import forms

from detectors.models.spec import DetectorSpec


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
        self.schema = spec.options.model_json_schema()["properties"]
        tuned, paper = (spec.resolve(preset).model_dump(mode="json") for preset in ("tuned", "paper"))
        for name, option in self.schema.items():
            preset = shown(tuned[name])
            if paper[name] != tuned[name]:
                preset += f" (paper: {shown(paper[name])})"
            self.fields[name] = _field(name, option, preset)

    def changes(self) -> dict[str, Any]:
        written = {name: (self[name].data or "").strip() for name in self.fields}
        return {name: _value(text, self.schema[name]) for name, text in written.items() if text}


def _field(name: str, option: dict[str, Any], preset: str) -> forms.Field:
    common = {"label": name, "help_text": option.get("description", ""), "required": False}
    if choices := [True, False] if option.get("type") == "boolean" else option.get("enum"):
        listed = [(json.dumps(choice), shown(choice)) for choice in choices]
        return forms.ChoiceField(choices=[("", f"preset: {preset}"), *listed], **common)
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
