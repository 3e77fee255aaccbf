"""Each paper's main table, as a template for an experiment."""

from typing import Any

from pydantic import BaseModel, Field, ValidationError

from detectors.catalog import find_detector
from detectors.errors import UnsuitableError
from detectors.protocol.options import Protocol
from webapp.api.fields import describe_problems
from webapp.experiments.orders import ExperimentOrder, VariantOrder


class Template(BaseModel):
    name: str = Field(description="That of the paper's detector.")
    table: str = Field(description="Which table of the paper it is.")
    baselines: list[str]
    protocol: dict[str, Any] = Field(description="The paper's settings, over the default protocol.")
    note: str = Field(description="How the paper splits its flows, and where the template departs from it.")

    @property
    def title(self) -> str:
        return find_detector(self.name).title


_TEMPLATES = [
    Template(
        name="stegcn",
        table="Table 4",
        baselines=[
            *("naive-bayes", "decision-tree", "random-forest", "logistic-regression"),
            *("mlp", "cnn", "rnn", "lstm", "gru", "gcn"),
        ],
        protocol={"split": "time"},
        note="The paper tests on the latest fifth of its time windows. Here it is the latest fifth of the "
        "flows, and the tenth before them is for validation.",
    ),
    Template(
        name="ms-bigru",
        table="Table 3",
        baselines=["k-means", "svm", "knn", "cnn", "decision-tree", "random-forest", "xgboost"],
        protocol={"labels": "fine"},
        note="The paper tests on a fifth of the flows without saying which, so the split is `auto`.",
    ),
    Template(
        name="cw-rnn",
        table="Table 1",
        baselines=["lstm", "gru", "cnn", "random-forest"],
        protocol={},
        note="The paper gives no rule for its split, so it is `auto`.",
    ),
    Template(
        name="image-gat",
        table="Table 2",
        baselines=["dysat", "apan"],
        protocol={},
        note="The paper gives no rule for its split, so it is `auto`. Its other baselines, DHHNN and "
        "LA-DGNN, are only named there, and are left out.",
    ),
    Template(
        name="propagation-gnn",
        table="Table 3",
        baselines=["svm", "adaboost", "rnn", "cnn"],
        protocol={"labels": "binary", "split": "random", "validation_share": 0.2, "test_share": 0.1},
        note="The paper deals its graphs out at random, 70/20/10. Here it is the flows that are dealt out, "
        "which is optimistic: choose the `auto` split for figures to rely on.",
    ),
]
TEMPLATES = {template.name: template for template in _TEMPLATES}


def written_out(order: ExperimentOrder) -> ExperimentOrder:
    """With the variants and protocol of its template, if it has one. What the order sets itself stands."""
    if not order.template:
        return order
    if order.template not in TEMPLATES:
        known = ", ".join(TEMPLATES)
        raise UnsuitableError(f"There is no template `{order.template}`. The templates are {known}.")
    template = TEMPLATES[order.template]
    variants = [VariantOrder(detector=template.name, preset=order.preset, options=order.options)]
    variants += [VariantOrder(detector=name, preset=order.preset) for name in template.baselines]
    return order.model_copy(update={"variants": variants, "protocol": _protocol(template, order)})


def _protocol(template: Template, order: ExperimentOrder) -> Protocol:
    settings = template.protocol | order.protocol.model_dump(exclude_unset=True)
    if order.test_dataset is not None:
        settings["split"] = order.protocol.split
    try:
        return Protocol(**settings)
    except ValidationError as error:
        raise UnsuitableError(f"With this template, {describe_problems(error)[0]}.") from None
