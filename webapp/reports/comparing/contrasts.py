"""Whether one row does better than another by more than noise."""

from collections.abc import Sequence
from typing import get_args

from pydantic import BaseModel, Field

from detectors.evaluation.report import RunReport
from detectors.evaluation.significance import (
    LEVEL,
    Difference,
    Resampled,
    Statistic,
    corrected,
    difference,
    paired_t_test,
)
from webapp.reports.comparing.rows import Row


class Contrast(BaseModel):
    """The row `name` minus the row `against`, on the test flows."""

    name: str
    against: str
    bootstrap: Difference = Field(description="Over seeds and blocks of test flows, with a permutation test.")
    corrected_p_value: float | None = Field(None, description="The bootstrap's, after Holm's correction.")
    t_test: Difference | None = Field(description="Paired, over the seeds that both finished, if any.")
    rows: tuple[Row, Row] = Field(exclude=True)

    @property
    def is_significant(self) -> bool:
        return self.corrected_p_value is not None and self.corrected_p_value < LEVEL


def against_leader(leader: Row, others: Sequence[Row]) -> list[Contrast]:
    leading = _resampled(leader, leader.reports, "macro_f1")
    contrasts = [
        _contrast(
            leader, other, difference(leading, _resampled(other, other.reports, "macro_f1")), "macro_f1"
        )
        for other in others
    ]
    # Any row could have come first, so every pair counts.
    return _corrected(contrasts, comparisons=len(others) * (len(others) + 1) // 2)


def against_references(pairs: Sequence[tuple[Row, Row]]) -> dict[Statistic, list[Contrast]]:
    """Each row against its reference, over the seeds that both finished."""
    paired = [(row, reference) for row, reference in pairs if shared_seeds(row, reference)]
    if not paired:
        return {}
    return {
        statistic: _corrected([_over_shared_seeds(*pair, statistic) for pair in paired], len(paired))
        for statistic in get_args(Statistic)
    }


def shared_seeds(first: Row, second: Row) -> list[tuple[RunReport, RunReport]]:
    by_seed = {report.seed: report for report in second.reports}
    return [(report, by_seed[report.seed]) for report in first.reports if report.seed in by_seed]


def _over_shared_seeds(row: Row, reference: Row, statistic: Statistic) -> Contrast:
    own, base = zip(*shared_seeds(row, reference), strict=True)
    change = difference(_resampled(row, own, statistic), _resampled(reference, base, statistic))
    return _contrast(row, reference, change, statistic)


def _resampled(row: Row, reports: Sequence[RunReport], statistic: Statistic) -> Resampled:
    return Resampled.of([report.blocks for report in reports], statistic, is_seedless=row.control)


def _contrast(first: Row, second: Row, bootstrap: Difference, statistic: Statistic) -> Contrast:
    scores = [[getattr(one.metrics, statistic) for one in pair] for pair in shared_seeds(first, second)]
    t_test = paired_t_test(*zip(*scores, strict=True)) if scores else None
    return Contrast(
        name=first.name, against=second.name, bootstrap=bootstrap, t_test=t_test, rows=(first, second)
    )


def _corrected(contrasts: list[Contrast], comparisons: int) -> list[Contrast]:
    p_values = corrected([contrast.bootstrap.p_value for contrast in contrasts], comparisons)
    for contrast, p_value in zip(contrasts, p_values, strict=True):
        contrast.corrected_p_value = p_value
    return contrasts
