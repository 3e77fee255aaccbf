"""The home page, and the pages that show results."""

from django.urls import path
from django.views.generic import TemplateView

app_name = "reports"
urlpatterns = [path("", TemplateView.as_view(template_name="base.html"), name="home")]
