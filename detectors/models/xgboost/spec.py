"""XGBoost's options."""

from pydantic import Field

from detectors.models.spec import DetectorSpec
from detectors.training.options import Balance, Options


class BoostingOptions(Options):
    rounds: int = Field(400, ge=1, le=10_000, description="The most boosting rounds.")
    patience: int = Field(
        50, ge=1, le=10_000, description="Stop after this many rounds with no gain on validation flows."
    )
    learning_rate: float = Field(0.15, gt=0, le=1, description="How much of each tree is kept.")
    depth: int = Field(8, ge=1, le=16, description="The most levels in a tree.")
    feature_share: float = Field(0.8, gt=0, le=1, description="The share of features offered to each split.")
    balance: Balance = 0.25


XGBOOST = DetectorSpec(
    name="xgboost",
    title="XGBoost",
    summary="Gradient-boosted trees on each flow's own features: the strongest simple baseline.",
    kind="classical baseline",
    implementation="detectors.models.xgboost.detector:XGBoost",
    options=BoostingOptions,
)
