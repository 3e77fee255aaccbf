"""The browsable API reference, whose scripts are served from an installed package."""

from django.http import HttpRequest, HttpResponse
from drf_spectacular.views import SpectacularSwaggerSplitView

swagger = SpectacularSwaggerSplitView.as_view(url_name="api-schema")


def docs(request: HttpRequest) -> HttpResponse:
    """A plain Django view around the API's, so that a stranger is sent to the sign-in page."""
    return swagger(request)
