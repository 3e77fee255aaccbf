"""The last step of making a dataset: write the flows, count them, audit them and describe them."""

import hashlib
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path

import polars as pl

from detectors.flows import columns
from detectors.flows.audit import audit
from detectors.flows.audit.profiling import make_profile
from detectors.flows.audit.survey import Survey, take_survey
from detectors.flows.manifest import Finding, Manifest, SourceFile, Synthetic
from detectors.flows.roles import Preview, RoleChoices
from detectors.flows.table import FLOWS_FILE, MANIFEST_FILE, PROFILE_FILE, FlowTable

CELLS_PER_ROW_GROUP = 4_000_000


@dataclass(frozen=True)
class Origin:
    """What a table's manifest says that its flows cannot."""

    identity: str
    """Text that fixes the content, such as a parent's hash and the parameters that derive this table from it."""
    format: str
    file_names: Sequence[str]
    families: Mapping[str, str]
    """A label that is not here is its own family."""
    synthetic: Synthetic = "no"
    skipped_lines: Sequence[dict[str, int]] = ()
    skipped_files: Sequence[str] = ()
    roles: RoleChoices = field(default_factory=RoleChoices)
    preview: Preview = field(default_factory=Preview)
    findings: Sequence[Finding] = ()


def write_table(flows: pl.LazyFrame, into: Path, origin: Origin) -> FlowTable:
    """`flows` has the columns of `columns.py`, then the features: Float64 or String."""
    with removed_on_failure(into):
        rows_per_group = CELLS_PER_ROW_GROUP // flows.collect_schema().len()
        flows.sink_parquet(
            into / FLOWS_FILE, compression="lz4", statistics=False, row_group_size=rows_per_group
        )
        survey = take_survey(pl.scan_parquet(into / FLOWS_FILE, glob=False), origin.families)
        (into / PROFILE_FILE).write_text(make_profile(survey).model_dump_json(), encoding="utf-8")
        (into / MANIFEST_FILE).write_text(
            _manifest(survey, origin).model_dump_json(indent=1), encoding="utf-8"
        )
    return FlowTable.open(into)


@contextmanager
def removed_on_failure(folder: Path) -> Iterator[None]:
    """Makes the folder, and on failure takes away whatever was not there before."""
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    ours = [
        folder / name for name in (FLOWS_FILE, PROFILE_FILE, MANIFEST_FILE) if not (folder / name).exists()
    ]
    try:
        yield
    except BaseException:
        if is_new:
            shutil.rmtree(folder, ignore_errors=True)
        for path in ours:
            path.unlink(missing_ok=True)
        raise


def _manifest(survey: Survey, origin: Origin) -> Manifest:
    def has(*names: str) -> bool:
        return all(survey.missing[name] < survey.rows for name in names)

    skipped = zip_longest(origin.file_names, origin.skipped_lines, fillvalue={})
    return Manifest(
        hash=hashlib.sha256(origin.identity.encode()).hexdigest(),
        format=origin.format,
        files=[
            SourceFile(name=name, rows=survey.file_rows.get(position, 0), skipped_lines=lines)
            for position, (name, lines) in enumerate(skipped)
        ],
        rows=survey.rows,
        classes=survey.classes,
        families=survey.families,
        numeric=survey.numeric,
        categorical=survey.categorical,
        has_time=has(columns.TIME),
        has_hosts=has(columns.SOURCE, columns.DESTINATION),
        has_destination_port=has(columns.DESTINATION_PORT),
        has_portable=has(*columns.PORTABLE_NUMERIC),
        start=survey.lowest[columns.TIME],
        end=survey.highest[columns.TIME],
        synthetic=origin.synthetic,
        findings=[*audit(survey), *origin.findings],
        skipped_files=list(origin.skipped_files),
        roles=origin.roles,
        preview=origin.preview,
    )
