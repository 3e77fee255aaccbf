"""The addresses of the dataset pages."""

from django.urls import path
from django.views.generic import TemplateView

app_name = "datasets"
page = TemplateView.as_view(template_name="base.html")
urlpatterns = [
    path("", page, name="list"),
    path("new/", page, name="upload"),
    path("<int:pk>/", page, name="detail"),
]
