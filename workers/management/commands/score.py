"""`flowjury score`: apply a saved model to flow files, with no server."""

import json
import tempfile
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.management.base import BaseCommand

from detectors.evaluation.thresholds import DEFAULT_FALSE_POSITIVE_RATE, FALSE_POSITIVE_RATES
from webapp.datasets.limits import configured_limits
from workers.management.arguments import output_file, refuse_overwriting
from workers.management.printing import describe_scores, printable, refusals_as_one_message
from workers.management.role_flags import add_role_arguments, roles_from

if TYPE_CHECKING:
    from detectors.scoring.scorer import Scored

HOSTS_SHOWN = 10


class Command(BaseCommand):
    help = "Score flow files with a saved model, and judge it if they have labels."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("model", type=Path, metavar="MODEL")
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="Files, archives or folders.")
        parser.add_argument(
            "--output", type=output_file, metavar="OUT.csv", help="Write a row for each flow."
        )
        parser.add_argument("--alerts", type=output_file, metavar="OUT.csv", help="Write the alerts, ranked.")
        parser.add_argument(
            "--false-positive-rate",
            type=float,
            choices=FALSE_POSITIVE_RATES,
            default=DEFAULT_FALSE_POSITIVE_RATE,
            help="The share of benign validation flows that may raise an alert (default: %(default)s).",
        )
        parser.add_argument("--json", action="store_true", help="Print one JSON object.")
        add_role_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        # Here, so that --help need not load Polars.
        from detectors.evaluation.predictions import write_predictions_csv
        from detectors.flows.importing import import_flows
        from detectors.scoring.alerts import ranked_alerts
        from detectors.scoring.scorer import score_table
        from detectors.trained import Model

        refuse_overwriting([options["model"], *options["files"]], [options["output"], options["alerts"]])
        with refusals_as_one_message(), tempfile.TemporaryDirectory(prefix="flowjury-") as folder:
            model = Model.load(options["model"], device="auto")
            table = import_flows(
                options["files"], Path(folder), roles=roles_from(options), limits=configured_limits()
            )
            scored = score_table(model, table, options["false_positive_rate"])
        if options["output"]:
            write_predictions_csv(scored.flows, options["output"])
        if options["alerts"]:
            write_predictions_csv(ranked_alerts(scored.flows), options["alerts"])
        if options["json"]:
            evaluation = scored.report.model_dump(mode="json") if scored.report else {"metrics": None}
            self.stdout.write(json.dumps(evaluation | scored.summary.model_dump(mode="json")))
        else:
            self.stdout.write(printable(_describe(scored)))


def _describe(scored: "Scored") -> Iterator[str]:
    summary, threshold = scored.summary, scored.summary.threshold
    yield f"{summary.alerts:,} alerts in {summary.flows:,} flows, at scores above {threshold.score:.4g}."
    for host in summary.hosts[:HOSTS_SHOWN]:
        yield f"  {host.host:24}{host.alerts:>9,} of {host.flows:<9,} {host.likeliest_attack}"
    if scored.report:
        yield from ("", *describe_scores(scored.report))
    if summary.drift:
        yield from ("", "Drift", *(f"  {drift.message}" for drift in summary.drift))
    for note in summary.notes:
        yield from ("", note)
