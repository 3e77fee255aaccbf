"""The addresses of the dataset API."""

from rest_framework.routers import SimpleRouter

from webapp.datasets.api import DatasetViewSet

router = SimpleRouter(use_regex_path=False)
router.register("datasets", DatasetViewSet, basename="api-dataset")
urlpatterns = router.urls
