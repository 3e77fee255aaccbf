"""Lets a page ask what can be done with a run or an experiment."""

from django import template
from django.db.models import QuerySet

from webapp.experiments.models import Origin, Run
from webapp.scorings import abilities, external

register = template.Library()
register.filter(abilities.can_score)
register.filter(abilities.can_continue)
register.filter(abilities.can_explain)
register.filter(external.has_split)


@register.filter
def rate(value: float) -> str:
    return f"{100 * value:g}%"


@register.filter
def continuations(run: Run) -> QuerySet[Run]:
    return run.children.filter(variant__origin=Origin.TRAINED).select_related("experiment__dataset")
