"""Makes the timeline and the feature distributions of a table."""

from datetime import timedelta

import numpy as np
import polars as pl

from detectors.flows import columns
from detectors.flows.audit.survey import Survey
from detectors.flows.profile import UNLABELLED, Distribution, Profile, Timeline

MOST_STEPS = 150
STEP_SECONDS = (1, 5, 15, 30, 60, 300, 900, 1800, 3600, 3 * 3600, 6 * 3600, 86400, 7 * 86400, 30 * 86400)
YEAR_SECONDS = 365 * 86400


def make_profile(survey: Survey) -> Profile:
    names = ["Attack" if label in survey.attacks else columns.BENIGN for label in survey.classes]
    of_flows = np.array([*names, UNLABELLED])[survey.sample_classes]
    weights = {str(group): survey.sample_weights * (of_flows == group) for group in np.unique(of_flows)}
    return Profile(
        sampled_rows=survey.sample.height,
        timeline=_timeline(survey),
        features=[_distribution(survey, name, weights) for name in survey.features],
    )


def _timeline(survey: Survey) -> Timeline | None:
    start, end = survey.lowest[columns.TIME], survey.highest[columns.TIME]
    if start is None:
        return None
    span = (end - start).total_seconds()
    seconds = next((step for step in STEP_SECONDS if span / step < MOST_STEPS), YEAR_SECONDS)
    step = timedelta(seconds=seconds)
    midnight = start.replace(hour=0, minute=0, second=0, microsecond=0)
    start = midnight + (start - midnight) // step * step
    starts = [start + position * step for position in range((end - start) // step + 1)]
    position = (pl.col(columns.TIME) - start).dt.total_seconds() // seconds
    cells = survey.flows.group_by(pl.col(columns.LABEL).fill_null(UNLABELLED), position).len().drop_nulls()
    counts = {label: [0] * len(starts) for label in [*survey.classes, UNLABELLED]}
    for label, place, count in cells.collect().iter_rows():
        counts[label][place] = count
    return Timeline(
        step_seconds=seconds, starts=starts, counts={label: row for label, row in counts.items() if any(row)}
    )


def _distribution(survey: Survey, name: str, weights: dict[str, np.ndarray]) -> Distribution:
    bins = survey.bins[name]
    is_numeric = name in survey.numeric
    return Distribution(
        name=name,
        kind="numeric" if is_numeric else "categorical",
        missing=survey.missing[name],
        minimum=survey.lowest[name] if is_numeric else None,
        maximum=survey.highest[name] if is_numeric else None,
        bins=bins.names,
        shares={
            group: (np.bincount(bins.of_flows, weight, len(bins.names)) / weight.sum()).round(5).tolist()
            for group, weight in weights.items()
        },
    )
