"""What a detector would score on traffic with more or fewer attacks, if it erred at the same rates."""

import numpy as np
from pydantic import BaseModel, Field

from detectors.arrays import Integers, Mask
from detectors.evaluation.confusion import Confusion

ATTACK_SHARES = (0.001, 0.003, 0.01, 0.03, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6)


class AtShare(BaseModel):
    attack_share: float = Field(title="Attack share")
    macro_f1: float = Field(title="Macro-F1")
    accuracy: float = Field(title="Accuracy")
    alert_precision: float | None = Field(title="Alerts that are real")


def at_attack_shares(confusion: Integers, is_benign: Mask) -> list[AtShare]:
    """The mix of classes stays as it is on either side. Empty unless the test has flows of both."""
    benign, attacks = confusion[is_benign].sum(), confusion[~is_benign].sum()
    if not (benign and attacks):
        return []
    scores = []
    for share in ATTACK_SHARES:
        weights = np.where(is_benign, (1 - share) / benign, share / attacks)
        weighed = Confusion(confusion * weights[:, None])
        alerts = weighed.counts[:, ~is_benign]
        scores.append(
            AtShare(
                attack_share=share,
                macro_f1=weighed.macro(weighed.f1),
                accuracy=weighed.accuracy,
                alert_precision=alerts[~is_benign].sum() / alerts.sum() if alerts.any() else None,
            )
        )
    return scores
