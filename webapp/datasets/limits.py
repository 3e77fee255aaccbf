"""The limits on an import, as FLOWJURY_LIMITS sets them."""

from dataclasses import fields

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from detectors.flows.limits import Limits


def configured_limits() -> Limits:
    try:
        return Limits(**{name.strip(): int(value) for name, value in settings.FLOWJURY_LIMITS.items()})
    except (TypeError, ValueError) as error:
        names = ", ".join(field.name for field in fields(Limits))
        raise ImproperlyConfigured(
            f"FLOWJURY_LIMITS takes NAME=NUMBER, with commas between. The names are {names}."
        ) from error
