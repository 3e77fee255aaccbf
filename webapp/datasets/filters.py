"""Searching datasets, on the page and in the API."""

import django_filters

from webapp.api.search import SearchFilter


class DatasetFilter(django_filters.FilterSet):
    search = SearchFilter("name", "owner__username", help_text="Words of its name, or its owner's.")
