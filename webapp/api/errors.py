"""How the API refuses: `{"detail": message}`, or a list of messages for each field at fault."""

from typing import Any

from rest_framework.exceptions import ParseError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from detectors.errors import FlowjuryError


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, FlowjuryError):
        error = ParseError(str(error), code="refused")
    return exception_handler(error, context)
