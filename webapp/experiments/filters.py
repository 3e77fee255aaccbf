"""Choosing and sorting runs, on the page and in the API."""

import django_filters
from django import forms

from webapp.experiments.models import RUN_ORDERINGS, Run, RunQuerySet
from webapp.jobs.models import State

ORDERINGS = [(sign + key, sign + key) for key in RUN_ORDERINGS for sign in ("", "-")]


class IdFilter(django_filters.NumberFilter):
    field_class = forms.IntegerField


class RunFilter(django_filters.FilterSet):
    experiment = IdFilter()
    dataset = IdFilter("experiment__dataset")
    detector = django_filters.CharFilter("variant__detector")
    state = django_filters.ChoiceFilter("job__state", choices=State.choices)
    ordering = django_filters.ChoiceFilter(
        choices=ORDERINGS, method="sort", help_text="A minus sorts from high to low."
    )

    class Meta:
        model = Run
        fields: list[str] = []

    def sort(self, runs: RunQuerySet, name: str, ordering: str) -> RunQuerySet:
        return runs.sorted_by(ordering)
