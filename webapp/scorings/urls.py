"""The addresses of the pages that put a finished run to work, and of external predictions."""

from django.urls import path

from webapp.scorings.views import explanations, scorings
from webapp.scorings.views.continuing import continue_training
from webapp.scorings.views.external import external_predictions

app_name = "scorings"
urlpatterns = [
    path("scorings/", scorings.scoring_list, name="list"),
    path("scorings/<int:pk>/", scorings.scoring_page, name="detail"),
    path("scorings/<int:pk>/cancel/", scorings.cancel_scoring, name="cancel"),
    path("scorings/<int:pk>/delete/", scorings.delete_scoring, name="delete"),
    path("scorings/<int:pk>/explain/", explanations.explain_scored_flow, name="explain_scored_flow"),
    path("explanations/<int:pk>/", explanations.explanation_page, name="explanation"),
    path("runs/<int:pk>/score/", scorings.new_scoring, name="new"),
    path("runs/<int:pk>/explain/", explanations.explain_test_flow, name="explain_test_flow"),
    path("runs/<int:pk>/continue/", continue_training, name="continue"),
    path("experiments/<int:pk>/external/", external_predictions, name="external"),
]
