"""The addresses of the experiment form, of cancelling and retrying, and of the detectors page."""

from django.urls import path

from webapp.experiments import views

app_name = "experiments"
urlpatterns = [
    path("experiments/new/", views.new_experiment, name="new"),
    path("experiments/new/preview/", views.preview_experiment, name="preview"),
    path("experiments/<int:pk>/cancel/", views.cancel_experiment, name="cancel"),
    path("runs/<int:pk>/cancel/", views.cancel_run, name="cancel_run"),
    path("runs/<int:pk>/retry/", views.retry_run, name="retry_run"),
    path("detectors/", views.detectors, name="detectors"),
    path("detectors/<str:name>/options/", views.detector_options, name="options"),
]
