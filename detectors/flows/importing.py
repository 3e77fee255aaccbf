"""Reads an upload's files into a flow table."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import polars as pl

from detectors.errors import BadFileError
from detectors.flows import columns
from detectors.flows.clock import settle_clock
from detectors.flows.formats.declaration import Sum
from detectors.flows.labels import LabelColumn, Labels, settle_labels
from detectors.flows.limits import Limits
from detectors.flows.manifest import SourceFile, Synthetic
from detectors.flows.notes import reading_notes
from detectors.flows.plan import Plan
from detectors.flows.reading.sources import Input
from detectors.flows.roles import Preview, Proposal, RoleChoices, RolesNeededError, UnclearRoleError
from detectors.flows.second_labels import find_second_labels
from detectors.flows.selection import FlowFile, select_files
from detectors.flows.staging import Stager
from detectors.flows.table import FlowTable
from detectors.flows.wording import listed
from detectors.flows.writing import Origin, scratch_folder, write_table

READER_VERSION = 1
"""Raise it whenever the same files and roles would give another table."""
READING_SHARE = 0.7
PREVIEW_ROWS = 8
PREVIEW_CHARACTERS = 60

Progress = Callable[[float, str], None]


def import_flows(
    files: Sequence[Input],
    into: Path,
    *,
    roles: RoleChoices | None = None,
    limits: Limits = Limits(),  # noqa: B008 (it is frozen)
    synthetic: Synthetic = "no",
    progress: Progress | None = None,
) -> FlowTable:
    """Writes the table into the folder `into`. Raises BadFileError, and then leaves nothing behind."""
    report = progress or (lambda share, step: None)
    with scratch_folder(into) as scratch:
        report(0.0, "Opening the files")
        flow_files, side_files = select_files(files, scratch, limits)
        plan = Plan(flow_files, roles or RoleChoices(), limits)
        stager = Stager(plan, scratch, limits)
        preview = _preview(flow_files[0])
        with _asking(plan, preview):
            plan.find_label()
            sources = _stage_files(flow_files, stager, report)
            labels = _settle_labels(plan, stager, limits)
            second_labels = find_second_labels(stager.scan(), plan.proposed_features, labels.fine)
            plan.kinds |= dict.fromkeys(second_labels, "ignored")
            plan.kinds |= dict.fromkeys(plan.undecided, "numeric")
            clock = settle_clock(stager.scan(), flow_files, plan.choices.date_order)

        report(READING_SHARE, "Writing and auditing the table")
        used = plan.as_choices(benign=labels.benign, date_order=plan.choices.date_order or clock.order)
        origin = Origin(
            identity=_identity(flow_files, labels, used),
            format="+".join(sorted({file.format.name for file in flow_files})),
            files=sources,
            families=labels.families,
            synthetic=synthetic,
            skipped_files=side_files,
            roles=used,
            preview=preview,
            findings=reading_notes(plan, flow_files, sources, side_files, stager.tally, clock),
        )
        table = write_table(_assemble(stager.scan(), plan, labels, clock.time), into, origin)
        report(1.0, "Done")
        return table


@contextmanager
def _asking(plan: Plan, preview: Preview) -> Iterator[None]:
    try:
        yield
    except UnclearRoleError as unclear:
        roles = plan.as_choices(**{unclear.field: None})
        raise RolesNeededError(
            Proposal(
                roles=roles,
                field=unclear.field,
                question=str(unclear),
                candidates=unclear.candidates,
                preview=preview,
            )
        ) from None


def _preview(file: FlowFile) -> Preview:
    cells = file.table.head.head(PREVIEW_ROWS).select(pl.all().fill_null("").str.slice(0, PREVIEW_CHARACTERS))
    return Preview(columns=file.table.names, rows=[list(row) for row in cells.iter_rows()])


def _stage_files(files: list[FlowFile], stager: Stager, report: Progress) -> list[SourceFile]:
    sizes = [file.table.source.size for file in files]

    def report_reading(position: int) -> None:
        table = files[position].table
        done = sum(sizes[:position]) + sizes[position] * table.source.share_read
        report(READING_SHARE * done / sum(sizes), f"Reading {table.name}")

    sources = []
    for position, file in enumerate(files):
        rows = stager.stage(position, file.table, partial(report_reading, position))
        sources.append(
            SourceFile(
                name=file.table.name,
                digest=file.table.source.digest,
                rows=rows,
                skipped_lines=file.table.skipped,
            )
        )
    if not any(source.rows for source in sources):
        raise BadFileError(f"There are no flows in {listed(source.name for source in sources)}.")
    return sources


def _settle_labels(plan: Plan, stager: Stager, limits: Limits) -> Labels:
    key = plan.roles.get("label")
    if key is None:
        return Labels({}, {}, [])
    tally = stager.tally
    column = LabelColumn(plan.names[key], tally.labels, plan.label_is_flag, tally.has_benign_flags)
    return settle_labels(column, plan.format, plan.choices.benign, limits)


def _identity(files: list[FlowFile], labels: Labels, used: RoleChoices) -> str:
    """The same for the same bytes, however they are packed, and for roles that have the same effect."""
    digests = [file.table.source.digest for file in files]
    return json.dumps(
        [READER_VERSION, digests, used.model_dump(exclude={"benign"}), labels.fine], sort_keys=True
    )


def _assemble(staged: pl.LazyFrame, plan: Plan, labels: Labels, time: pl.Expr) -> pl.LazyFrame:
    staged_keys = staged.collect_schema()
    staged = staged.with_columns(
        pl.lit(None, pl.Float64).alias(key) for key in plan.keys_of("numeric") if key not in staged_keys
    )
    portable = dict.fromkeys(columns.PORTABLE_NUMERIC, pl.lit(None, pl.Float64))
    if plan.portable:
        portable = dict(zip(columns.PORTABLE_NUMERIC, map(_sum, vars(plan.portable).values()), strict=True))
    if columns.DURATION in staged_keys:
        portable[columns.DURATION] = pl.coalesce(columns.DURATION, portable[columns.DURATION])
    features = {key: key for key in plan.keys_of("numeric") + plan.keys_of("categorical")}
    if "protocol" in plan.roles:
        features[plan.roles["protocol"]] = columns.PROTOCOL
    if not features:
        raise BadFileError("No column is left to be a feature. Mark some as numeric or categorical.")
    return staged.select(
        columns.FILE,
        time.alias(columns.TIME),
        columns.SOURCE,
        columns.DESTINATION,
        columns.SOURCE_PORT,
        columns.DESTINATION_PORT,
        columns.PROTOCOL,
        pl.col(columns.LABEL).replace_strict(labels.fine, default=None, return_dtype=pl.String),
        *(value.alias(name) for name, value in portable.items()),
        *(pl.col(features[key]).alias(name) for key, name in plan.names.items() if key in features),
    )


def _sum(terms: Sum) -> pl.Expr:
    return pl.sum_horizontal([pl.col(key) * factor for key, factor in terms.items()], ignore_nulls=False)
