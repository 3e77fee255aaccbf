"""What can be changed of an experiment once it is queued. The API takes this as JSON."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field, StringConstraints

from webapp.experiments.orders import Name, Order
from webapp.team.models import TAG_LENGTH

MOST_TAGS = 20


def _is_one_tag(text: str) -> str:
    if re.search(r"[,\x00-\x1f]", text):
        raise ValueError("a tag cannot hold a comma or a control character")
    return text


TagName = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=TAG_LENGTH),
    AfterValidator(_is_one_tag),
]


class ExperimentChanges(Order):
    """What is left out stays as it is."""

    name: Annotated[Name, StringConstraints(min_length=1)] | None = None
    tags: list[TagName] | None = Field(None, max_length=MOST_TAGS, description="In place of those it has.")
    archived: bool | None = Field(None, description="Lists and leaderboards leave an archived one out.")
