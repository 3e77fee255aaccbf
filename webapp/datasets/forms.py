"""The small forms of the dataset pages."""

from django import forms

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
