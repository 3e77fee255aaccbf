"""The choices that decide what detectors are asked, and on which flows they are judged."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

SplitKind = Literal["time", "class-time", "grouped", "random", "hosts", "given"]
ClassName = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]

Labels = Literal["families", "fine", "binary"] | dict[str, ClassName | None]


class Protocol(BaseModel):
    """Label grouping, split and feature set."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    labels: Labels = Field(
        "families",
        description="How labels are grouped into classes, or your own map from label to class. "
        "In a map, null leaves a label out, and a label that is not named keeps its family.",
    )
    features: Literal["flow", "flow+port", "portable"] = Field(
        "flow",
        description="`flow` has no addresses, ports or times; `flow+port` adds the destination port; "
        "`portable` has only what every format has.",
    )
    exclude: list[str] = Field([], description="Features to leave out, by name.")
    split: Literal["auto", "time", "class-time", "grouped", "random", "hosts", "given"] = Field(
        "auto", description="How flows are divided into training, validation and test."
    )
    validation_share: float = Field(0.1, ge=0.01, le=0.5, description="The share of flows for validation.")
    test_share: float = Field(0.2, ge=0.01, le=0.8, description="The share of flows for the test.")
    test_files: list[str] = Field([], description="With the `given` split: the files that are the test set.")
    drop_duplicates: bool = Field(
        False, description="Keep only the first of the flows with the same features and label."
    )
    max_training_flows_per_class: int | None = Field(
        None, ge=1, le=10**9, description="Learn from at most this many flows of each class."
    )
    hold_out: ClassName | None = Field(
        None, description="An attack family to keep out of training. All its flows become test flows."
    )
    rows_in_order: bool = Field(
        False, description="For data without times: declare that the rows are in capture order."
    )

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.validation_share + self.test_share > 0.9:
            raise ValueError("the validation and test shares must leave at least a tenth for training")
        if self.test_files and self.split != "given":
            raise ValueError("test files are only used by the `given` split")
        return self
