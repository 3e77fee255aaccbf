"""How the API refuses: `{"detail": message}`, or a list of messages for each field at fault."""

from typing import Any

from django.core.exceptions import SuspiciousOperation
from rest_framework import serializers
from rest_framework.exceptions import ParseError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from detectors.errors import FlowjuryError


class Refusal(serializers.Serializer):
    detail = serializers.CharField()


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, FlowjuryError):
        error = ParseError(str(error), code="refused")
    elif isinstance(error, SuspiciousOperation):
        error = ParseError("The request is too large, or has too many parts.")
    return exception_handler(error, context)
