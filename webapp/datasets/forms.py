"""The small forms of the dataset pages."""

from typing import get_args

import pydantic
from django import forms
from django.http import QueryDict

from detectors.flows.planted_options import PlantingOptions
from webapp.datasets.models import LONGEST_NAME


class RegistrationForm(forms.Form):
    path = forms.CharField(
        label="Path on the server",
        max_length=4096,
        help_text="A file, or a folder whose files make one dataset.",
    )
    name = forms.CharField(label="Call it", max_length=LONGEST_NAME, required=False)


class RenameForm(forms.Form):
    name = forms.CharField(max_length=LONGEST_NAME)


class PlantingForm(forms.Form):
    """It only collects values. The model checks them, as it does for the API."""

    def __init__(self, data: QueryDict | None) -> None:
        super().__init__(data)
        for name, option in PlantingOptions.model_fields.items():
            choices = {choice: choice for choice in get_args(option.annotation)}
            widget = forms.Select(choices=choices) if choices else forms.TextInput()
            self.fields[name] = forms.CharField(
                initial=option.default, help_text=option.description or "", widget=widget
            )

    def clean(self) -> None:
        try:
            self.options = PlantingOptions.model_validate(self.cleaned_data)
        except pydantic.ValidationError as error:
            for problem in error.errors():
                self.add_error(str(problem["loc"][0]), problem["msg"])
