"""The REST addresses of detectors, experiments and runs."""

from django.urls import include, path
from rest_framework.routers import SimpleRouter

from webapp.experiments.api.detectors import DetectorList
from webapp.experiments.api.experiments import ExperimentViewSet
from webapp.experiments.api.runs import RunViewSet

router = SimpleRouter()
router.register("experiments", ExperimentViewSet)
router.register("runs", RunViewSet)

urlpatterns = [
    path("detectors/", DetectorList.as_view(), name="detector-list"),
    path("experiments/<int:pk>/", include("webapp.reports.api_urls")),
    *router.urls,
]
