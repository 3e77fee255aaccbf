"""The shapes in which results are stored and served. Scores are fractions, and null where undefined."""

from pydantic import BaseModel, Field

from detectors.evaluation.blocks import BlockCounts


class Metrics(BaseModel):
    """Macro averages run over the classes that have test flows."""

    macro_f1: float = Field(title="Macro-F1")
    accuracy: float = Field(title="Accuracy")
    macro_precision: float = Field(title="Precision")
    macro_recall: float = Field(title="Recall")
    weighted_f1: float = Field(title="Weighted F1")
    weighted_precision: float = Field(title="Weighted precision")
    weighted_recall: float = Field(title="Weighted recall")
    mcc: float | None = Field(title="MCC")
    false_positive_rate: float | None = Field(title="False-positive rate")
    """Benign flows taken for any attack."""
    miss_rate: float | None = Field(title="Miss rate")
    """Attack flows taken for benign."""
    roc_auc: float | None = Field(title="ROC-AUC")
    """Attack against benign."""
    pr_auc: float | None = Field(title="PR-AUC")
    """Average precision, attack against benign."""
    recall_at_0_1_percent: float | None = Field(title="Recall at 0.1% FP")
    """The share of attack flows above the lowest threshold that flags at most 0.1% of the benign flows."""
    recall_at_1_percent: float | None = Field(title="Recall at 1% FP")


class ClassScores(BaseModel):
    support: int
    precision: float | None
    recall: float | None
    f1: float | None
    roc_auc: float | None


class Roc(BaseModel):
    """Thinned for drawing. Its area is computed before that."""

    false_positive_rate: list[float]
    true_positive_rate: list[float]
    auc: float


class RocCurves(BaseModel):
    attack: Roc | None
    """Any attack against benign."""
    micro: Roc | None
    per_class: dict[str, Roc]


class PrecisionRecall(BaseModel):
    """Thinned for drawing, like a ROC curve. Each precision holds from the previous recall up to its own."""

    recall: list[float]
    precision: list[float]
    average_precision: float


class PrCurves(BaseModel):
    attack: PrecisionRecall | None
    micro: PrecisionRecall | None
    per_class: dict[str, PrecisionRecall]


class Evaluation(BaseModel):
    metrics: Metrics
    classes: list[str]
    per_class: dict[str, ClassScores]
    confusion: list[list[int]]
    """Rows are true classes."""
    roc: RocCurves
    pr: PrCurves
    blocks: BlockCounts


class Epoch(BaseModel):
    """A point of the learning curve. For boosted trees, `epoch` counts rounds."""

    epoch: int
    loss: float
    validation_loss: float
    """Cross-entropy, whatever loss the detector trains with."""
    validation_macro_f1: float
    validation_recall: dict[str, float]
