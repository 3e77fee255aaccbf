"""The flags that correct column roles, for every command that reads flow files."""

from argparse import ArgumentParser
from collections.abc import Mapping
from typing import Any, get_args

from detectors.errors import FlowjuryError
from detectors.flows.roles import (
    NO_COLUMN,
    SINGLE_ROLES,
    DateOrder,
    DecimalMark,
    RoleChoices,
    RolesNeededError,
)

ANSWERS = {
    "label": "--label COLUMN or --no-label",
    "benign": "--benign LABEL or --no-benign",
    "date_order": "--date-order",
}


def add_role_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("column roles", "Corrections on top of what is recognised.")

    def add(flag: str, role: str, **settings: Any) -> None:
        settings.setdefault("help", RoleChoices.model_fields[role].description)
        group.add_argument(flag, dest=f"role_{role}", **settings)

    for role in SINGLE_ROLES:
        add(f"--{role.replace('_', '-')}", role, metavar="COLUMN")
    add("--no-label", "label", action="store_const", const=NO_COLUMN, help="The flows are unlabelled.")
    add("--no-time", "time", action="store_const", const=NO_COLUMN, help="Read the flows without times.")
    add("--benign", "benign", action="append", metavar="LABEL", help="A label of benign flows. Repeatable.")
    add("--no-benign", "benign", action="store_const", const=[], help="Every flow is an attack.")
    add("--date-order", "date_order", choices=get_args(DateOrder))
    add("--decimal-mark", "decimal_mark", choices=get_args(DecimalMark))
    for role in ("numeric", "categorical"):
        add(f"--{role}", role, action="append", metavar="COLUMN", help=f"A {role} feature. Repeatable.")
    add("--ignore", "ignored", action="append", metavar="COLUMN", help="A column to leave out. Repeatable.")


def roles_from(options: Mapping[str, Any]) -> RoleChoices:
    given = {role: options.get(f"role_{role}") for role in RoleChoices.model_fields}
    return RoleChoices.model_validate({role: value for role, value in given.items() if value is not None})


def refusal_text(error: FlowjuryError) -> str:
    """The error's message, and for a question about roles the flag that answers it."""
    if isinstance(error, RolesNeededError):
        return f"{error} Use {ANSWERS[error.proposal.field]}."
    return str(error)
