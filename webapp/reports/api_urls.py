"""The REST addresses of reports, under that of their experiment."""

from django.urls import path

from webapp.reports.api import ComparisonView

urlpatterns = [path("comparison/", ComparisonView.as_view(), name="comparison")]
