"""The REST addresses of scorings, explanations, continued training and external predictions."""

from django.urls import path
from rest_framework.routers import SimpleRouter

from webapp.scorings.api.continuing import ContinuationView
from webapp.scorings.api.explanations import ExplanationViewSet
from webapp.scorings.api.external import ExternalView, SplitView
from webapp.scorings.api.scorings import ScoringViewSet

router = SimpleRouter(use_regex_path=False)
router.register("scorings", ScoringViewSet)
router.register("explanations", ExplanationViewSet)

urlpatterns = [
    path("runs/<int:pk>/continue/", ContinuationView.as_view(), name="run-continue"),
    path("experiments/<int:pk>/split/", SplitView.as_view(), name="experiment-split"),
    path("experiments/<int:pk>/external/", ExternalView.as_view(), name="experiment-external"),
    *router.urls,
]
