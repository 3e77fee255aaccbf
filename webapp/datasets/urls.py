"""The addresses of the dataset pages."""

from django.urls import path

from webapp.datasets import views

app_name = "datasets"
urlpatterns = [
    path("", views.dataset_list, name="list"),
    path("new/", views.upload, name="upload"),
    path("<int:pk>/", views.detail, name="detail"),
    path("<int:pk>/progress/", views.progress, name="progress"),
    path("<int:pk>/features/", views.features, name="features"),
    path("<int:pk>/roles/", views.roles, name="roles"),
    path("<int:pk>/plant/", views.plant, name="plant"),
    path("<int:pk>/retry/", views.retry, name="retry"),
    path("<int:pk>/rename/", views.rename, name="rename"),
    path("<int:pk>/cancel/", views.cancel, name="cancel"),
    path("<int:pk>/delete/", views.delete, name="delete"),
]
