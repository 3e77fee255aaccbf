"""Kinds of command-line value, checked before any work starts."""

import json
import os
from argparse import ArgumentTypeError
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError


def option_change(text: str) -> tuple[str, Any]:
    """`name=value`, where the value is JSON, or else plain text."""
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"{text!r} should have the form OPTION=VALUE")
    try:
        return name.replace("-", "_"), json.loads(value)
    except ValueError:
        return name.replace("-", "_"), value


def seed(text: str) -> int:
    if not 0 <= (number := int(text)) < 2**31:
        raise ArgumentTypeError(f"a seed is a whole number from 0 to {2**31 - 1}")
    return number


def output_file(text: str) -> Path:
    """Or minutes of training would end in a missing folder."""
    path = Path(text)
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise ArgumentTypeError(f"cannot write a file at {text}")
    return path


def refuse_overwriting(inputs: list[Path], outputs: list[Path | None]) -> None:
    taken = {path.resolve() for path in inputs}
    for output in filter(None, outputs):
        if output.resolve() in taken:
            raise CommandError(f"Writing {output} would overwrite another file of this command.")
        taken.add(output.resolve())
