"""Has the settings of the queue checked at start-up."""

from typing import Any

from django.apps import AppConfig
from django.conf import settings
from django.core import checks

LEAST = {
    "FLOWJURY_CORES": 1,
    "FLOWJURY_RUNS_AT_ONCE": 1,
    "FLOWJURY_MAX_ATTEMPTS": 1,
    "FLOWJURY_LEASE_SECONDS": 2,
}


class JobsConfig(AppConfig):
    name = "webapp.jobs"

    def ready(self) -> None:
        checks.register(check_settings, "flowjury")


def check_settings(**kwargs: Any) -> list[checks.Error]:
    return [
        checks.Error(f"{name} must be {least} or more.", id="flowjury.E002")
        for name, least in LEAST.items()
        if getattr(settings, name) < least
    ]
