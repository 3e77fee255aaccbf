"""The forms of the account page."""

from django import forms
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.http import QueryDict

from webapp.accounts.models import User


class TokenForm(forms.Form):
    name = forms.CharField(label="What a new token is for", max_length=100, required=False)


def password_form(user: User, data: QueryDict | None = None) -> SetPasswordForm:
    """Someone who has only ever signed in by link has no old password to give."""
    form_class = PasswordChangeForm if user.has_usable_password() else SetPasswordForm
    form = form_class(user, data)
    form.fields["new_password1"].help_text = "At least 8 characters, and not a common password."
    form.fields["new_password2"].help_text = ""
    for field in form.fields.values():
        field.widget.attrs.pop("autofocus", None)
    return form
