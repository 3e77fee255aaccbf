"""What the commands that need no server print."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from django.core.management.base import CommandError

from detectors.errors import FlowjuryError
from workers.management.role_flags import refusal_text

if TYPE_CHECKING:
    from detectors.evaluation.report import RunReport


def printable(lines: Iterable[str]) -> str:
    """Names and labels come from the files, and must not steer the terminal."""
    return "\n".join("".join(sign if sign.isprintable() else "?" for sign in line) for line in lines)


@contextmanager
def refusals_as_one_message() -> Iterator[None]:
    try:
        yield
    except FlowjuryError as error:
        raise CommandError(printable([refusal_text(error)])) from error


def describe_scores(report: "RunReport") -> Iterator[str]:
    fields = type(report.metrics).model_fields
    scores = {fields[name].title: score for name, score in report.metrics} | report.own_metrics
    for title, score in scores.items():
        yield f"{title:22}{_cell(score)}"
    yield ""
    width = max(map(len, [*report.classes, "Class"]))
    yield f"{'Class':{width}}{'Flows':>11}{'Precision':>11}{'Recall':>11}{'F1':>11}"
    for name, of_class in report.per_class.items():
        cells = "".join(map(_cell, (of_class.precision, of_class.recall, of_class.f1)))
        yield f"{name:{width}}{of_class.support:>11,}{cells}"
    for name, share in report.unseen.items():
        yield from ("", f"{name} was not in training. {share:.1%} of it was flagged as an attack.")


def _cell(score: float | None) -> str:
    return f"{'-':>11}" if score is None else f"{score:>11.4f}"
