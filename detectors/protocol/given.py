"""Uses a second dataset as the test set, by joining the two and naming its files as test files."""

import polars as pl

from detectors.errors import UnsuitableError
from detectors.flows.columns import FILE
from detectors.flows.manifest import Manifest
from detectors.flows.table import FlowTable
from detectors.protocol.features import choose_features, feature_columns
from detectors.protocol.options import Protocol

TEST_PREFIX = "test set: "
HASH_JOINT = "+"


def with_test_set(table: FlowTable, test: FlowTable, protocol: Protocol) -> tuple[FlowTable, Protocol]:
    """The joined table, whose rows are those of `table` and then those of `test`, and its protocol."""
    if protocol.split not in ("auto", "given") or protocol.test_files:
        raise UnsuitableError("A test dataset goes with the `given` split, and in place of test files.")
    if table.manifest.digests & test.manifest.digests:
        raise UnsuitableError(
            "Both datasets come from the same files, in part or whole, so test flows would be trained on."
        )
    if not test.manifest.classes:
        raise UnsuitableError("The test dataset has no labels.")
    manifest = _joined(table.manifest, test.manifest)
    features = feature_columns(choose_features(table.manifest, protocol), test.manifest)
    test_flows = test.flows.select(
        pl.col(FILE) + len(table.manifest.files),
        pl.selectors.starts_with("@").exclude(FILE),
        *(column for column in features if column.meta.output_name() in table.manifest.features),
    )
    flows = pl.concat([table.flows, test_flows], how="diagonal")
    test_files = [file.name for file in manifest.files[len(table.manifest.files) :]]
    return FlowTable(flows, manifest), protocol.model_copy(
        update={"split": "given", "test_files": test_files}
    )


def is_joined(manifest: Manifest) -> bool:
    return HASH_JOINT in manifest.hash


def _joined(first: Manifest, second: Manifest) -> Manifest:
    labels = first.classes | second.classes
    test_files = [file.model_copy(update={"name": TEST_PREFIX + file.name}) for file in second.files]
    return first.model_copy(
        update={
            "hash": first.hash + HASH_JOINT + second.hash,
            "files": first.files + test_files,
            "rows": first.rows + second.rows,
            "classes": {name: first.classes.get(name, 0) + second.classes.get(name, 0) for name in labels},
            "families": second.families | first.families,
            "has_time": first.has_time and second.has_time,
            "has_hosts": first.has_hosts and second.has_hosts,
            "synthetic": first.synthetic if first.synthetic == second.synthetic else "partly",
            "findings": first.findings + [found for found in second.findings if found not in first.findings],
        }
    )
