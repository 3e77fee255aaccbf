"""Has the limits checked at start-up, rather than at the first upload."""

from typing import Any

from django.apps import AppConfig
from django.core import checks
from django.core.exceptions import ImproperlyConfigured

from webapp.datasets.limits import configured_limits


class DatasetsConfig(AppConfig):
    name = "webapp.datasets"

    def ready(self) -> None:
        checks.register(check_limits, "flowjury")


def check_limits(**kwargs: Any) -> list[checks.Error]:
    try:
        configured_limits()
    except ImproperlyConfigured as error:
        return [checks.Error(str(error), id="flowjury.E001")]
    return []
