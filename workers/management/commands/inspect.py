"""`flowjury inspect`: read and audit flow files, with no server."""

import json
import tempfile
import textwrap
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from detectors.flows.manifest import Manifest
from webapp.datasets.limits import configured_limits
from workers.management.printing import printable, refusals_as_one_message
from workers.management.role_flags import add_role_arguments, roles_from

WIDTH = 100


class Command(BaseCommand):
    help = "Read flow files as one dataset, and say what is in them and what is wrong with them."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="Files, archives or folders.")
        parser.add_argument("--json", action="store_true", help="Print one JSON object.")
        add_role_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        from detectors.flows.importing import import_flows  # Here, so that --help need not load Polars.

        with refusals_as_one_message(), tempfile.TemporaryDirectory(prefix="flowjury-") as folder:
            roles, limits = roles_from(options), configured_limits()
            manifest = import_flows(options["files"], Path(folder), roles=roles, limits=limits).manifest
        if options["json"]:
            facts = manifest.model_dump(mode="json", exclude={"preview"}) | {"features": manifest.features}
            self.stdout.write(json.dumps(facts, indent=2))
        else:
            self.stdout.write(printable(describe(manifest)))


def describe(manifest: Manifest) -> Iterator[str]:
    period = (
        f"{manifest.start:%Y-%m-%d %H:%M:%S} to {manifest.end:%Y-%m-%d %H:%M:%S}"
        if manifest.has_time
        else "none"
    )
    facts = {
        "Format": manifest.format,
        "Files": ", ".join(file.name for file in manifest.files),
        "Flows": f"{manifest.rows:,}",
        "Time": period,
        "Hosts": "yes" if manifest.has_hosts else "none",
        "Features": f"{len(manifest.features)}: {', '.join(manifest.features)}",
    }
    for title, fact in facts.items():
        yield from textwrap.wrap(fact, WIDTH, initial_indent=f"{title:10}", subsequent_indent=" " * 10)
    if manifest.classes:
        yield from ("", "Classes")
        width = max(map(len, manifest.classes))
        for label, count in manifest.classes.items():
            family = manifest.families[label]
            row = f"  {label:{width}} {count:>12,} {count / manifest.rows:>7.2%}"
            yield row if family == label else f"{row}  in {family}"
    for finding in manifest.findings:
        yield from ("", finding.code)
        yield from textwrap.wrap(finding.message, WIDTH, initial_indent="  ", subsequent_indent="  ")
