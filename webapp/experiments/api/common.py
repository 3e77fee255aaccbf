"""What the API's views here share: reading an order, checking who may cancel, and sending files."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TypeVar, cast

import pydantic
from rest_framework.exceptions import APIException, PermissionDenied, ValidationError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from webapp.accounts.models import User
from webapp.api.fields import describe_problems

OrderT = TypeVar("OrderT", bound=pydantic.BaseModel)


class WrongStateError(APIException):
    status_code = 409


class FileNegotiation(DefaultContentNegotiation):
    """For a view that makes its own file: whatever the client accepts, a refusal comes as JSON."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type


def read_order(request: Request, model: type[OrderT]) -> OrderT:
    try:
        return model.model_validate(request.data)
    except pydantic.ValidationError as error:
        by_field = defaultdict(list)
        for problem, line in zip(error.errors(), describe_problems(error), strict=True):
            by_field[str(problem["loc"][0]) if problem["loc"] else "non_field_errors"].append(line)
        raise ValidationError(dict(by_field)) from error


def user_of(request: Request) -> User:
    return cast(User, request.user)


def check_may_cancel(request: Request, owner_id: int) -> None:
    if not user_of(request).may_change(owner_id):
        raise PermissionDenied("Only whoever queued a run, or an administrator, can cancel it.")
