"""Searching a list by words, on its page and in the API."""

from typing import Any

import django_filters
from django.db.models import Q, QuerySet

LONGEST_SEARCH = 200


class SearchFilter(django_filters.CharFilter):
    """Keeps what has each of the words in one of the `places`, in any case."""

    def __init__(self, *places: str, **settings: Any) -> None:
        super().__init__(label="Search", max_length=LONGEST_SEARCH, **settings)
        self.places = places

    def filter(self, found: QuerySet, words: str) -> QuerySet:
        for word in words.split():
            anywhere = Q(*((f"{place}__icontains", word) for place in self.places), _connector=Q.OR)
            # As a subquery, so that what matches in two places is not listed twice.
            found = found.filter(pk__in=found.model.objects.filter(anywhere).values("pk"))
        return found
