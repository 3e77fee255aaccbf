"""The browsable API reference."""

from django.http import HttpRequest, HttpResponse
from drf_spectacular.views import SpectacularSwaggerView

swagger = SpectacularSwaggerView.as_view(url_name="api-schema")


def docs(request: HttpRequest) -> HttpResponse:
    """A plain Django view around the API's, so that a stranger is sent to the sign-in page."""
    return swagger(request)
