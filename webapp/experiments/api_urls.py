"""The REST addresses of detectors, experiments and runs."""

from django.urls import URLPattern

urlpatterns: list[URLPattern] = []
