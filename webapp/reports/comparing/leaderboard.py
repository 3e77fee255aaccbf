"""A dataset's leaderboards: every finished run on it, ranked within its protocol."""

from collections import defaultdict
from statistics import fmean

from webapp.experiments.models import Run
from webapp.jobs.models import State
from webapp.reports.comparing.comparison import Comparison, compare
from webapp.reports.comparing.grouping import comparable_groups


def leaderboards(dataset_id: int) -> list[Comparison]:
    """The fullest first, and those of optimistic splits last."""
    finished = Run.objects.filter(
        experiment__dataset=dataset_id, experiment__archived=False, job__state=State.FINISHED
    )
    runs = finished.exclude(variant__in=_sweeps_losers(dataset_id)).for_showing()
    boards = [compare(group, as_leaderboard=True) for group in comparable_groups(runs)]
    return sorted(boards, key=lambda board: (board.split.optimistic, -len(board.rows)))


def _sweeps_losers(dataset_id: int) -> list[int]:
    """A sweep enters only its best on validation, or it would be picking options by the test flows."""
    swept = Run.objects.filter(experiment__dataset=dataset_id, validation_macro_f1__isnull=False)
    scores: dict[tuple[int, str], dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    columns = ("experiment", "variant__detector", "variant", "variant__point", "validation_macro_f1")
    for experiment, detector, variant, point, score in swept.values_list(*columns):
        if point:
            scores[experiment, detector][variant].append(score)
    losers = []
    for by_variant in scores.values():
        means = {variant: fmean(by_seed) for variant, by_seed in by_variant.items()}
        losers += sorted(means, key=means.__getitem__, reverse=True)[1:]
    return losers
