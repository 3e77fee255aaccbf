"""Sign-in is required everywhere, unless a view says otherwise."""

from typing import Any

from django.contrib.auth import middleware
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django_htmx.http import HttpResponseClientRefresh


class LoginRequiredMiddleware(middleware.LoginRequiredMiddleware):
    def process_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase | None:
        refusal = super().process_view(request, *args, **kwargs)
        # A page that polls is reloaded, since a redirect would put the sign-in page inside it.
        return HttpResponseClientRefresh() if refusal and "HX-Request" in request.headers else refusal
