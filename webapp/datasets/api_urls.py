"""The addresses of the dataset API."""

urlpatterns: list = []
