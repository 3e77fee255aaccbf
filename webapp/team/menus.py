"""The menus with which the lists of experiments and runs are filtered."""

from collections.abc import Iterable
from dataclasses import dataclass

from detectors.catalog import CATALOG
from webapp.accounts.models import User
from webapp.datasets.models import Dataset
from webapp.experiments.filters import ARCHIVED, REVIEWS, TeamFilter
from webapp.jobs.models import State
from webapp.team.models import Tag


@dataclass(frozen=True)
class Menu:
    name: str
    blank: str
    """What it reads while nothing is chosen."""
    choices: dict[str, str]
    chosen: str

    @property
    def options(self) -> list[tuple[str, str]]:
        """A template's own `choices.items` would find a tag or a user named "items"."""
        return list(self.choices.items())


def menus_of(filters: TeamFilter) -> list[Menu]:
    users = User.objects.order_by("username").values_list("username", flat=True)
    datasets = Dataset.objects.values_list("pk", "name")
    offered = {
        "detector": ("Any detector", {name: spec.title for name, spec in CATALOG.items()}),
        "dataset": ("Any dataset", {str(pk): name for pk, name in datasets}),
        "owner": ("Any owner", _as_they_are(users)),
        "tag": ("Any tag", _as_they_are(Tag.objects.values_list("name", flat=True).distinct())),
        "state": ("Any state", _as_they_are(State.values)),
        "review": ("Any review", dict(REVIEWS)),
        "archived": ("Not archived", {value: label for value, label in ARCHIVED if value != "false"}),
    }
    return [
        Menu(name, blank, choices, filters.data.get(name, ""))
        for name, (blank, choices) in offered.items()
        if name in filters.filters
    ]


def _as_they_are(values: Iterable[str]) -> dict[str, str]:
    return {value: value for value in values}
