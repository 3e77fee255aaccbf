"""What each column of a file is for: the user's corrections, and the questions that we put to them."""

from typing import Final, Literal

from pydantic import BaseModel, ConfigDict, Field

from detectors.errors import BadFileError

NO_COLUMN: Final = ""
SINGLE_ROLES: Final = (
    "label",
    "time",
    "source",
    "destination",
    "source_port",
    "destination_port",
    "protocol",
)

DateOrder = Literal["day-first", "month-first"]
DecimalMark = Literal["point", "comma"]


class RoleChoices(BaseModel):
    """Corrections on top of what is recognised. Null leaves a role to us; "" says that no column has it."""

    model_config = ConfigDict(extra="forbid")

    label: str | None = Field(None, description="The column that holds each flow's class.")
    benign: list[str] | None = Field(
        None, description='The labels of benign flows: "" stands for a blank cell, and no value for none.'
    )
    time: str | None = Field(None, description="The column that holds each flow's start.")
    date_order: DateOrder | None = Field(None, description="How to read a date such as 01/02/2024.")
    decimal_mark: DecimalMark | None = Field(None, description="How to read a number such as 1,234.")
    source: str | None = Field(None, description="The column of source addresses.")
    destination: str | None = Field(None, description="The column of destination addresses.")
    source_port: str | None = Field(None, description="The column of source ports.")
    destination_port: str | None = Field(None, description="The column of destination ports.")
    protocol: str | None = Field(None, description="The column of protocols, as names or numbers.")
    numeric: list[str] = Field([], description="Columns to use as numeric features.")
    categorical: list[str] = Field([], description="Columns to use as categorical features.")
    ignored: list[str] = Field([], description="Columns to leave out.")


class Preview(BaseModel):
    """The first rows of the first file, as they are written there."""

    columns: list[str] = []
    rows: list[list[str]] = []


class Proposal(BaseModel):
    """The roles as far as they are clear, and the one that is not."""

    roles: RoleChoices
    field: Literal["label", "benign", "date_order"]
    """The field of `RoleChoices` that answers the question."""
    question: str
    candidates: list[str]
    """Answers to choose from, the likeliest first."""
    preview: Preview


class RolesNeededError(BadFileError):
    """The files can be read, once the user has answered a question."""

    def __init__(self, proposal: Proposal) -> None:
        super().__init__(proposal)
        self.proposal = proposal

    def __str__(self) -> str:
        return self.proposal.question


class UnclearRoleError(Exception):
    """A bare question from one step of the import, which adds the roles and the preview to it."""

    def __init__(
        self, field: Literal["label", "benign", "date_order"], question: str, candidates: list[str]
    ) -> None:
        super().__init__(question)
        self.field = field
        self.candidates = candidates
