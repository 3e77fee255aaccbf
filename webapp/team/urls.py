"""The addresses of tagging, reviewing, commenting, archiving and deleting."""

from django.urls import path

from webapp.team import views

app_name = "team"
urlpatterns = [
    path("experiments/<int:pk>/edit/", views.edit, name="edit"),
    path("experiments/<int:pk>/archive/", views.archive, {"archived": True}, name="archive"),
    path("experiments/<int:pk>/restore/", views.archive, {"archived": False}, name="restore"),
    path("experiments/<int:pk>/delete/", views.delete, name="delete"),
    path("experiments/<int:pk>/review/", views.review, name="review"),
    path("experiments/<int:pk>/comment/", views.comment_on_experiment, name="comment"),
    path("runs/<int:pk>/comment/", views.comment_on_run, name="comment_on_run"),
    path("runs/<int:pk>/delete/", views.delete_upload, name="delete_upload"),
    path("comments/<int:pk>/delete/", views.delete_comment, name="delete_comment"),
]
