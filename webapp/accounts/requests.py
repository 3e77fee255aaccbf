"""The type of a request that the sign-in middleware has let through."""

from django.http import HttpRequest
from django_htmx.middleware import HtmxDetails

from webapp.accounts.models import User


class SignedInRequest(HttpRequest):
    user: User
    htmx: HtmxDetails
