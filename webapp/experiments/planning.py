"""What a protocol comes to on a dataset. Working it out reads the table, so the answer is cached."""

import hashlib

from django.core.cache import cache

from detectors.errors import UnsuitableError
from detectors.flows.table import FlowTable
from detectors.protocol.given import with_test_set
from detectors.protocol.options import Protocol
from detectors.protocol.plan import plan_for
from detectors.protocol.summary import PlanSummary
from webapp.datasets.models import Dataset, State

CACHE_SECONDS = 24 * 60 * 60


def open_flows(
    dataset: Dataset, test_dataset: Dataset | None, protocol: Protocol
) -> tuple[FlowTable, Protocol]:
    """The table to train and test on, and the protocol as it applies to that table. No flow is read yet."""
    table = _open(dataset)
    if test_dataset is None:
        return table, protocol
    return with_test_set(table, _open(test_dataset), protocol)


def summarise(table: FlowTable, protocol: Protocol) -> PlanSummary:
    subject = table.manifest.model_dump_json() + protocol.model_dump_json()
    key = f"plan:{hashlib.sha256(subject.encode()).hexdigest()}"
    summary = cache.get(key)
    if summary is None:
        summary = plan_for(table, protocol).summary
        cache.set(key, summary, CACHE_SECONDS)
    return summary


def _open(dataset: Dataset) -> FlowTable:
    if dataset.state != State.READY:
        raise UnsuitableError(f"The dataset {dataset.name} is not ready: its state is {dataset.state}.")
    return FlowTable.open(dataset.folder)
