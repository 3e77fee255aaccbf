"""Numbers as the pages print them."""

from django import template

register = template.Library()

UNDEFINED = "\N{EN DASH}"


@register.filter
def count(value: int | None) -> str:
    return UNDEFINED if value is None else f"{value:,}"


@register.filter
def score(value: float | None) -> str:
    return UNDEFINED if value is None else f"{value:.4f}"
