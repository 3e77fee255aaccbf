"""The addresses of the home page, and of the pages that show results."""

from django.urls import path

from webapp.reports.views import lists, saved
from webapp.reports.views.compare import compare_page, leaderboard_page
from webapp.reports.views.experiment import experiment_page
from webapp.reports.views.run import run_page

app_name = "reports"
urlpatterns = [
    path("", lists.home, name="home"),
    path("experiments/", lists.experiment_list, name="experiments"),
    path("experiments/<int:pk>/", experiment_page, name="experiment"),
    path("compare/", compare_page, name="compare"),
    path("comparisons/", saved.saved_list, name="saved"),
    path("comparisons/save/", saved.save, name="save"),
    path("comparisons/<int:pk>/delete/", saved.delete, name="delete_saved"),
    path("datasets/<int:pk>/leaderboard/", leaderboard_page, name="leaderboard"),
    path("runs/", lists.run_list, name="runs"),
    path("runs/<int:pk>/", run_page, name="run"),
]
