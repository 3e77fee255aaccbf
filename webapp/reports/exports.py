"""A table as CSV, Markdown or LaTeX. Whatever a user typed stays text in each."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass

from webapp.reports.spread import Spread

FORMULA_STARTS = ("=", "+", "-", "@")
MARKDOWN_SPECIALS = re.compile(r"[\\`*_\[\]<>|&~$]")
LATEX_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    # Braces keep a cell's first character from being read as an argument of the \\ before it.
    | {character: "{" + character + "}" for character in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


@dataclass(frozen=True)
class Score:
    spread: Spread | None
    is_best: bool = False


@dataclass(frozen=True)
class Line:
    texts: Sequence[str]
    scores: Sequence[Score]


@dataclass(frozen=True)
class Table:
    """Columns of text, then columns of scores."""

    text_headings: Sequence[str]
    score_headings: Sequence[str]
    lines: Sequence[Line]
    notes: Sequence[str] = ()
    """Written under a Markdown or LaTeX table."""


def as_csv(table: Table) -> str:
    """Each score is two columns of unrounded numbers: the mean, and the standard deviation."""
    output = io.StringIO()
    writer = csv.writer(output)
    score_headings = [name for heading in table.score_headings for name in (heading, f"{heading} sd")]
    writer.writerow(map(spreadsheet_text, [*table.text_headings, *score_headings]))
    for line in table.lines:
        numbers: list[float | None] = []
        for score in line.scores:
            numbers += [score.spread.mean, score.spread.sd] if score.spread else [None, None]
        writer.writerow([*map(spreadsheet_text, line.texts), *numbers])
    return output.getvalue()


def as_markdown(table: Table) -> str:
    headings = [_markdown(heading) for heading in (*table.text_headings, *table.score_headings)]
    rule = ["---"] * len(table.text_headings) + ["---:"] * len(table.score_headings)
    body = [
        [*map(_markdown, line.texts), *(_written(score, "±", "**%s**") for score in line.scores)]
        for line in table.lines
    ]
    rows = "\n".join(f"| {' | '.join(cells)} |" for cells in (headings, rule, *body))
    return "\n\n".join([rows, *map(_markdown, table.notes)]) + "\n"


def as_latex(table: Table) -> str:
    """A tabular for the booktabs package."""
    headings = [_latex(heading) for heading in (*table.text_headings, *table.score_headings)]
    body = [
        [*map(_latex, line.texts), *(_written(score, r"$\pm$", r"\textbf{%s}") for score in line.scores)]
        for line in table.lines
    ]
    alignment = "l" * len(table.text_headings) + "r" * len(table.score_headings)
    parts = [
        r"\begin{tabular}{" + alignment + "}",
        r"\toprule",
        " & ".join(headings) + r" \\",
        r"\midrule",
        *(" & ".join(cells) + r" \\" for cells in body),
        r"\bottomrule",
        r"\end{tabular}",
        *(r"\par{\footnotesize " + _latex(note) + "}" for note in table.notes),
    ]
    return "\n".join(parts) + "\n"


def spreadsheet_text(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the cell as a formula."""
    return "'" + text if text.lstrip().startswith(FORMULA_STARTS) else text


def _written(score: Score, plus_minus: str, bold: str) -> str:
    if score.spread is None:
        return "--"
    text = f"{score.spread.mean:.4f}"
    if score.spread.sd is not None:
        text += f" {plus_minus} {score.spread.sd:.4f}"
    return bold % text if score.is_best else text


def _markdown(text: str) -> str:
    return MARKDOWN_SPECIALS.sub(r"\\\g<0>", " ".join(text.split()))


def _latex(text: str) -> str:
    return " ".join(text.split()).translate(LATEX_ESCAPES)
