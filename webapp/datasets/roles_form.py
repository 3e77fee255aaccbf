"""The roles page's forms: a role for each column beside its first values, or roles by name."""

from dataclasses import dataclass
from typing import Any, cast

from django import forms
from django.http import QueryDict

from detectors.flows.columns import BENIGN
from detectors.flows.roles import NO_COLUMN, SINGLE_ROLES, RoleChoices
from webapp.datasets.models import Dataset

SHARED_ROLES = ("numeric", "categorical", "ignored")
ROLE_NAMES = {
    "": "Automatic",
    "numeric": "Numeric feature",
    "categorical": "Categorical feature",
    "ignored": "Ignored",
    "label": "Label",
    "time": "Start time",
    "source": "Source address",
    "destination": "Destination address",
    "source_port": "Source port",
    "destination_port": "Destination port",
    "protocol": "Protocol",
}
DATE_ORDERS = {"": "Automatic", "day-first": "Day first: 31/12/24", "month-first": "Month first: 12/31/24"}
DECIMAL_MARKS = {"": "Automatic", "point": "Point: 1,234.5", "comma": "Comma: 1.234,5"}
ONE_A_LINE: dict[str, Any] = {
    "required": False,
    "widget": forms.Textarea({"rows": 3}),
    "help_text": "One a line.",
}
SHOWN_VALUES = 4
NONE_OF_THEM = -1


@dataclass(frozen=True)
class ColumnRow:
    name: str
    field: forms.BoundField
    values: list[str]


def role_of_each_column(roles: RoleChoices) -> dict[str, str]:
    shared = {column: role for role in SHARED_ROLES for column in getattr(roles, role)}
    return shared | {getattr(roles, role): role for role in SINGLE_ROLES if getattr(roles, role)}


def labels_to_offer(dataset: Dataset) -> list[str]:
    if proposal := dataset.proposal:
        return proposal.candidates if proposal.field == "benign" else []
    attacks = [label for label, family in dataset.manifest.families.items() if family != BENIGN]
    return list(dict.fromkeys([*(dataset.manifest.roles.benign or []), *attacks]))


class SpellingForm(forms.Form):
    date_order = forms.ChoiceField(label="Dates", choices=DATE_ORDERS, required=False)
    decimal_mark = forms.ChoiceField(choices=DECIMAL_MARKS, required=False)


class RolesByNameForm(SpellingForm):
    """For an import that failed before it had columns to show. Its message names the one at fault."""

    label = forms.CharField(label="Column of labels", required=False, help_text="Blank: automatic.")
    ignored = forms.CharField(label="Ignored columns", **ONE_A_LINE)
    categorical = forms.CharField(label="Categorical columns", **ONE_A_LINE)
    no_time = forms.BooleanField(label="These flows have no usable time", required=False)

    def __init__(self, dataset: Dataset, data: QueryDict | None = None) -> None:
        tried = RoleChoices.model_validate(dataset.tried_choices)
        lists = {"ignored": "\n".join(tried.ignored), "categorical": "\n".join(tried.categorical)}
        self.tried = tried.model_dump()
        super().__init__(data, initial=self.tried | lists | {"no_time": tried.time == NO_COLUMN})

    @property
    def changes(self) -> RoleChoices:
        given = {name: text or None for name, text in self.cleaned_data.items()}
        for role in ("ignored", "categorical"):
            given[role] = [line.strip() for line in self.cleaned_data[role].splitlines() if line.strip()]
        given["time"] = NO_COLUMN if given.pop("no_time") else self.tried["time"] or None
        return RoleChoices.model_validate(self.tried | given)


class RolesForm(SpellingForm):
    """Columns and labels go by position, since their names can be any text.

    `changes` holds only what the user has changed, so that a known format keeps its own rules for the rest.
    """

    label = forms.TypedChoiceField(coerce=int, empty_value=None, required=False, widget=forms.RadioSelect)
    benign = forms.TypedMultipleChoiceField(coerce=int, required=False, widget=forms.CheckboxSelectMultiple)

    def __init__(self, dataset: Dataset, data: QueryDict | None = None) -> None:
        self.earlier = RoleChoices.model_validate(dataset.choices)
        self.proposal = dataset.proposal
        self.asked = self.proposal.field if self.proposal else None
        self.candidates = self.proposal.candidates if self.proposal else []
        self.labels = labels_to_offer(dataset)
        shown = self.proposal or dataset.manifest
        self.roles = shown.roles
        self.preview = shown.preview
        self.current = role_of_each_column(self.roles)

        super().__init__(data, initial=self.roles.model_dump(include={"date_order", "decimal_mark"}))
        self.add_column_fields()
        self.initial["benign"] = [
            i for i, name in enumerate(self.labels) if name in (self.roles.benign or [])
        ]
        self.offer("benign", self.labels, "None of them")
        self.offer("label", self.candidates, "None: these flows are unlabelled")

    def offer(self, name: str, options: list[str], none_of_them: str) -> None:
        choices = [(position, option or "(blank)") for position, option in enumerate(options)]
        if self.asked == name:
            choices.append((NONE_OF_THEM, none_of_them))
        cast(forms.ChoiceField, self.fields[name]).choices = choices

    def add_column_fields(self) -> None:
        for position, column in enumerate(self.preview.columns):
            self.fields[f"column_{position}"] = forms.ChoiceField(
                choices=ROLE_NAMES,
                initial=self.current.get(column, ""),
                required=False,
                widget=forms.Select({"aria-label": f"Role of {column}"}),
            )

    def column_rows(self) -> list[ColumnRow]:
        rows = self.preview.rows[:SHOWN_VALUES]
        return [
            ColumnRow(column, self[f"column_{position}"], [row[position] for row in rows])
            for position, column in enumerate(self.preview.columns)
        ]

    def clean(self) -> None:
        if self.errors:
            return
        changes = self.column_changes() | self.answers()
        if "label" in changes:
            # The labels that were offered are those of another column.
            changes.pop("benign", None)
        elif self.asked and self.asked not in changes and "time" not in changes:
            raise forms.ValidationError("Answer the question first.")
        self.changes = RoleChoices(**changes)

    def column_changes(self) -> dict[str, Any]:
        chosen = {column: self.cleaned_data[f"column_{i}"] for i, column in enumerate(self.preview.columns)}
        moved = {column: role for column, role in chosen.items() if role != self.current.get(column, "")}
        changes: dict[str, Any] = {}
        for role in SHARED_ROLES:
            kept = [column for column in getattr(self.earlier, role) if column not in moved]
            changes[role] = kept + [column for column in moved if moved[column] == role]
        for role in SINGLE_ROLES:
            holder = only_holder(role, chosen)
            if holder in moved or getattr(self.roles, role) in moved:
                changes[role] = holder
        return changes

    def answers(self) -> dict[str, Any]:
        given, changed = self.cleaned_data, self.changed_data
        answers: dict[str, Any] = {
            name: given[name] or None for name in ("date_order", "decimal_mark") if name in changed
        }
        if "benign" in changed:
            answers["benign"] = [self.labels[i] for i in given["benign"] if i != NONE_OF_THEM]
        if self.asked == "label" and given["label"] is not None:
            answers["label"] = (
                NO_COLUMN if given["label"] == NONE_OF_THEM else self.candidates[given["label"]]
            )
        return answers


def only_holder(role: str, chosen: dict[str, str]) -> str:
    holders = [column for column in chosen if chosen[column] == role]
    if len(holders) > 1:
        names = " and ".join(f"“{column}”" for column in holders)
        raise forms.ValidationError(
            f"Only one column can be the {ROLE_NAMES[role].lower()}, but {names} are."
        )
    return holders[0] if holders else NO_COLUMN
