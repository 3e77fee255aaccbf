"""Reads a request's JSON, and refuses what could not be stored or shown."""

import re
from typing import Any

from rest_framework.exceptions import ParseError, ValidationError
from rest_framework.parsers import JSONParser

NOT_STORABLE = "Text cannot hold null characters or halves of surrogate pairs."


def is_storable(value: object) -> bool:
    """JSON can spell characters that PostgreSQL cannot store, and pages cannot show."""
    if isinstance(value, dict):
        return is_storable(list(value.items()))
    if isinstance(value, list | tuple):
        return all(map(is_storable, value))
    return not (isinstance(value, str) and re.search(r"[\x00\ud800-\udfff]", value))


class StorableJSONParser(JSONParser):
    def parse(self, *args: Any, **kwargs: Any) -> Any:
        try:
            data = super().parse(*args, **kwargs)
            fields = data if isinstance(data, dict) else {"non_field_errors": data}
            at_fault = [name for name, value in fields.items() if not is_storable([name, value])]
        except RecursionError:
            raise ParseError("The JSON is nested too deeply.") from None
        if at_fault:
            raise ValidationError({name: [NOT_STORABLE] for name in at_fault})
        return data
