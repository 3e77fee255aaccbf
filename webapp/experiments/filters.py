"""Choosing experiments and runs, on the pages and in the API."""

from typing import Any

import django_filters
from django import forms
from django.db.models import BigIntegerField, Case, Exists, OuterRef, QuerySet, Value, When

from webapp.api.search import SearchFilter
from webapp.experiments.models import RUN_ORDERINGS, Run, RunQuerySet
from webapp.jobs.models import ACTIVE, State
from webapp.team.models import Mark, Review

ORDERINGS = [(sign + key, sign + key) for key in RUN_ORDERINGS for sign in ("", "-")]
UNREVIEWED = "none"
REVIEWS = [*Mark.choices, (UNREVIEWED, "not reviewed")]
ARCHIVED = [("true", "only archived"), ("any", "with archived"), ("false", "not archived")]


class IdFilter(django_filters.NumberFilter):
    field_class = forms.IntegerField

    def __init__(self, **settings: Any) -> None:
        super().__init__(min_value=0, max_value=BigIntegerField.MAX_BIGINT, **settings)


class TeamFilter(django_filters.FilterSet):
    """What experiments and runs are both chosen by. A run has the tags and marks of its experiment."""

    to_experiment = ""
    """What leads a lookup from a listed row to its experiment."""

    dataset = IdFilter(method="by_dataset")
    tag = django_filters.CharFilter(method="by_tag")
    review = django_filters.ChoiceFilter(
        choices=REVIEWS, method="by_review", help_text="One mark of `needs_work` outweighs any approval."
    )
    archived = django_filters.ChoiceFilter(
        choices=ARCHIVED, method="by_archived", help_text="`false`, unless an `experiment` is named."
    )

    def filter_queryset(self, queryset: QuerySet) -> QuerySet:
        chosen = self.form.cleaned_data
        if not chosen.get("archived") and chosen.get("experiment") is None:
            queryset = self.by_archived(queryset, "archived", "false")
        return super().filter_queryset(queryset)

    def by_dataset(self, found: QuerySet, name: str, pk: int) -> QuerySet:
        return self._where(found, "dataset", pk)

    def by_tag(self, found: QuerySet, name: str, tag: str) -> QuerySet:
        return self._where(found, "tags__name", tag)

    def by_archived(self, found: QuerySet, name: str, archived: str) -> QuerySet:
        return found if archived == "any" else self._where(found, "archived", archived == "true")

    def by_review(self, found: QuerySet, name: str, mark: str) -> QuerySet:
        reviews = Review.objects.filter(experiment=OuterRef(f"{self.to_experiment}pk"))
        needs_work = Exists(reviews.filter(mark=Mark.NEEDS_WORK))
        if mark == UNREVIEWED:
            return found.exclude(Exists(reviews))
        return found.filter(needs_work if mark == Mark.NEEDS_WORK else Exists(reviews) & ~needs_work)

    def _where(self, found: QuerySet, lookup: str, value: object) -> QuerySet:
        return found.filter(**{self.to_experiment + lookup: value})


class ExperimentFilter(TeamFilter):
    search = SearchFilter(
        *("name", "owner__username", "dataset__name", "tags__name", "variants__name", "variants__detector"),
        help_text="Words of its name, owner, dataset, tags or variants.",
    )
    owner = django_filters.CharFilter("owner__username")
    state = django_filters.ChoiceFilter(choices=State.choices, method="by_state")

    def by_state(self, experiments: QuerySet, name: str, state: str) -> QuerySet:
        """`Experiment.state`, worked out by the database."""
        runs = Run.objects.filter(experiment=OuterRef("pk"))
        overall = Case(
            When(~Exists(runs.exclude(job__state=State.QUEUED)), Value(State.QUEUED)),
            When(Exists(runs.filter(job__state__in=ACTIVE)), Value(State.RUNNING)),
            When(Exists(runs.filter(job__state=State.FAILED)), Value(State.FAILED)),
            When(Exists(runs.filter(job__state=State.CANCELLED)), Value(State.CANCELLED)),
            default=Value(State.FINISHED),
        )
        return experiments.alias(overall=overall).filter(overall=state)


class RunFilter(TeamFilter):
    to_experiment = "experiment__"

    search = SearchFilter(
        *("variant__name", "variant__detector", "job__owner__username"),
        *("experiment__name", "experiment__dataset__name", "experiment__tags__name"),
        help_text="Words of its variant, owner, experiment, dataset or tags.",
    )
    experiment = IdFilter()
    detector = django_filters.CharFilter("variant__detector")
    owner = django_filters.CharFilter("job__owner__username")
    state = django_filters.ChoiceFilter("job__state", choices=State.choices)
    ordering = django_filters.ChoiceFilter(
        choices=ORDERINGS, method="sort", help_text="A minus sorts from high to low."
    )

    def sort(self, runs: RunQuerySet, name: str, ordering: str) -> RunQuerySet:
        return runs.sorted_by(ordering)
