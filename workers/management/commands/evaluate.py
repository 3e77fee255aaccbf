"""`flowjury evaluate`: train one detector on flow files and judge it, with no server."""

import json
import tempfile
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.management.base import BaseCommand

from webapp.datasets.limits import configured_limits
from workers.management.arguments import option_change, output_file, refuse_overwriting, seed
from workers.management.printing import describe_scores, printable, refusals_as_one_message
from workers.management.protocol_flags import add_protocol_arguments, protocol_from
from workers.management.role_flags import add_role_arguments, roles_from

if TYPE_CHECKING:
    from detectors.evaluation.report import RunReport
    from detectors.pipeline import Outcome
    from detectors.protocol.summary import PlanSummary


class Command(BaseCommand):
    help = "Train one detector on flow files, and judge it on their test flows."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="Files, archives or folders.")
        parser.add_argument("--detector", required=True, metavar="NAME")
        parser.add_argument("--preset", choices=["tuned", "paper"], default="tuned")
        parser.add_argument(
            "--set",
            action="append",
            default=[],
            type=option_change,
            metavar="OPTION=VALUE",
            help="Change one of the detector's options. Repeatable.",
        )
        parser.add_argument("--seed", type=seed, default=0, metavar="N")
        parser.add_argument("--device", choices=["auto", "cpu", "cuda"], default="auto")
        parser.add_argument(
            "--predictions", type=output_file, metavar="OUT.csv", help="Write a row for each test flow."
        )
        parser.add_argument("--save", type=output_file, metavar="MODEL", help="Write the trained model.")
        parser.add_argument("--json", action="store_true", help="Print one JSON object.")
        add_protocol_arguments(parser)
        add_role_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        from detectors.evaluation.predictions import write_predictions_csv

        refuse_overwriting(options["files"], [options["predictions"], options["save"]])
        with refusals_as_one_message(), tempfile.TemporaryDirectory(prefix="flowjury-") as folder:
            outcome, plan = self._run(options, Path(folder))
        if options["json"]:
            findings = [finding.model_dump() for finding in plan.findings]
            self.stdout.write(json.dumps(outcome.report.model_dump(mode="json") | {"findings": findings}))
        else:
            self.stdout.write(printable(_describe(outcome.report, plan)))
        if options["predictions"]:
            write_predictions_csv(outcome.predictions, options["predictions"])
        if options["save"]:
            options["save"].write_bytes(outcome.model_file)

    def _run(self, options: dict[str, Any], folder: Path) -> "tuple[Outcome, PlanSummary]":
        # Here, so that --help need not load the numeric libraries.
        from detectors.catalog import find_detector
        from detectors.flows.importing import import_flows
        from detectors.pipeline import run_detector
        from detectors.protocol.plan import plan_for
        from detectors.training.monitor import Monitor

        spec = find_detector(options["detector"])
        chosen = spec.resolve(options["preset"], dict(options["set"]))
        protocol = protocol_from(options)
        table = import_flows(options["files"], folder, roles=roles_from(options), limits=configured_limits())
        plan = plan_for(table, protocol)
        spec.check(chosen, table.manifest, protocol)
        monitor = Monitor(lambda progress: self.stderr.write(progress.message, style_func=str))
        outcome = run_detector(
            table, plan, spec, chosen, seed=options["seed"], device=options["device"], monitor=monitor
        )
        return outcome, plan.summary


def _describe(report: "RunReport", plan: "PlanSummary") -> Iterator[str]:
    split = report.split
    kind = f"{split.kind} (optimistic)" if split.optimistic else split.kind
    yield f"Detector  {report.detector}, seed {report.seed}, on {report.device}"
    yield f"Split     {kind}: {split.train:,} training, {split.validation:,} validation, {split.test:,} test"
    yield f"          {split.reason}"
    yield f"Seconds   {report.seconds.fit:.1f} to fit, {report.seconds.predict:.1f} to predict"
    yield ""
    yield from describe_scores(report)
    for remark in [*report.notes, *(finding.message for finding in plan.findings)]:
        yield from ("", remark)
