"""The forms for an experiment's name and tags, and for a comment."""

from typing import Any

import pydantic
from django import forms

from webapp.api.fields import describe_problems
from webapp.experiments.models import NAME_LENGTH
from webapp.team.changes import ExperimentChanges
from webapp.team.models import COMMENT_LENGTH


class DetailsForm(forms.Form):
    name = forms.CharField(max_length=NAME_LENGTH)
    tags = forms.CharField(required=False, help_text="With commas between, such as paper, table 3.")

    def clean(self) -> dict[str, Any]:
        """Gives `changes`."""
        values = self.cleaned_data
        if self.errors:
            return values
        tags = [tag for tag in values["tags"].split(",") if tag.strip()]
        try:
            return {"changes": ExperimentChanges(name=values["name"], tags=tags)}
        except pydantic.ValidationError as error:
            raise forms.ValidationError(describe_problems(error)) from error


class CommentForm(forms.Form):
    text = forms.CharField(
        label="Your comment", max_length=COMMENT_LENGTH, widget=forms.Textarea({"rows": 3})
    )
