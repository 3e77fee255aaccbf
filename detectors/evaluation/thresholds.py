"""The attack scores above which a model raises an alert, set on benign validation flows."""

from collections.abc import Iterator

import numpy as np
from pydantic import BaseModel

from detectors.arrays import Floats, Mask
from detectors.errors import UnsuitableError

FALSE_POSITIVE_RATES = (0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1)
DEFAULT_FALSE_POSITIVE_RATE = 0.001
MOST_ATTACKS = 0.9


class Threshold(BaseModel):
    false_positive_rate: float
    """The rate that was asked for."""
    score: float
    """An alert needs a higher one."""
    benign_flows: int
    benign_flagged: float | None
    attacks_flagged: float | None
    """The shares of the validation flows that would have raised an alert."""


def set_thresholds(scores: Floats, is_attack: Mask) -> list[Threshold]:
    benign, attacks = np.sort(scores[~is_attack])[::-1], scores[is_attack]
    # A few benign flows that look like attacks must not silence a model: it keeps its surest alerts.
    highest = np.nextafter(attacks.max(), 0) if len(attacks) else 1

    def at(rate: float) -> Threshold:
        score = min(benign[int(rate * len(benign))] if len(benign) else 0.5, highest)
        return Threshold(
            false_positive_rate=rate,
            score=score,
            benign_flows=len(benign),
            benign_flagged=(benign > score).mean() if len(benign) else None,
            attacks_flagged=(attacks > score).mean() if len(attacks) else None,
        )

    return [at(rate) for rate in FALSE_POSITIVE_RATES]


def describe_threshold(chosen: Threshold, thresholds: list[Threshold]) -> Iterator[str]:
    """What a reader must know before taking few alerts for clean traffic."""
    if chosen.benign_flagged is not None and chosen.attacks_flagged is not None:
        yield (
            f"On validation flows, this threshold flagged {chosen.attacks_flagged:.1%} of the attacks "
            f"and {chosen.benign_flagged:.2%} of the benign flows."
        )
    enough = (other for other in thresholds if (other.attacks_flagged or 0) >= MOST_ATTACKS)
    if (lowest := next(enough, None)) and lowest.false_positive_rate > chosen.false_positive_rate:
        rate, share = lowest.false_positive_rate, lowest.attacks_flagged
        yield f"A false-positive rate of {rate:.2%} would flag {share:.1%} of those attacks."
    if chosen.benign_flows * chosen.false_positive_rate < 1:
        yield (
            f"Validation had {chosen.benign_flows:,} benign flows, too few to set a false-positive rate of "
            f"{chosen.false_positive_rate:.2%} by, so the real rate may be higher."
        )


def threshold_for(thresholds: list[Threshold], rate: float) -> Threshold:
    by_rate = {threshold.false_positive_rate: threshold for threshold in thresholds}
    if rate not in by_rate:
        raise UnsuitableError(f"The false-positive rate must be one of {', '.join(map(str, by_rate))}.")
    return by_rate[rate]
