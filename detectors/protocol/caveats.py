"""The findings that a reader should have in mind when they look at results under a protocol."""

from collections.abc import Iterator

from detectors.flows.manifest import Finding, Manifest
from detectors.protocol.options import Protocol
from detectors.protocol.splits import MEASURABLE_FLOWS
from detectors.protocol.summary import PlanSummary

NOTABLE_OVERLAP = 0.01


def find_caveats(manifest: Manifest, protocol: Protocol, plan: PlanSummary, untimed: int) -> list[Finding]:
    repeated = [finding for finding in manifest.findings if _bears_on(finding, protocol, plan)]
    return [*_about_the_split(plan, untimed), *repeated]


def _bears_on(finding: Finding, protocol: Protocol, plan: PlanSummary) -> bool:
    match finding.code:
        case "giveaway_feature":
            return any(column in plan.features for column in finding.columns)
        case "few_attack_hosts":
            return plan.split.kind != "hosts"
        case "duplicates":
            return not protocol.drop_duplicates
        case "confined_class":
            return plan.split.kind in ("time", "class-time")
        case "swapped_partition":
            return plan.split.kind == "given"
        case code:
            return code == "conflicting_labels"


def _about_the_split(plan: PlanSummary, untimed: int) -> Iterator[Finding]:
    if (plan.test_rows_in_training or 0) >= NOTABLE_OVERLAP:
        yield Finding(
            code="test_rows_in_training",
            message=f"{plan.test_rows_in_training:.1%} of the test flows have exactly the features of a "
            "training flow, so a detector can get them right by memory. The `grouped` split prevents that.",
        )
    if held_out := plan.held_out:
        yield Finding(
            code="held_out",
            message=f"{held_out} is held out of training, whichever hosts or files it comes from. Its flows "
            "count in no metric: the result says apart how much of it was flagged as any attack.",
            classes=[held_out],
        )
    absent = (name for name, counts in plan.counts.items() if counts.test and not counts.train)
    if untrained := [name for name in absent if name != held_out]:
        yield Finding(
            code="untrained_class",
            message=f"No training flow is of {', '.join(untrained)}, so no detector can name it, and its "
            "recall is 0. Use the `class-time` split, or `binary` labels.",
            classes=untrained,
        )
    if tiny := {name: counts.test for name, counts in plan.counts.items() if counts.test < MEASURABLE_FLOWS}:
        listed = ", ".join(f"{name} ({count})" for name, count in tiny.items())
        yield Finding(
            code="few_test_flows",
            message=f"Too few test flows to measure: {listed}. One flow more or less moves the macro "
            "averages. Merge such classes, or leave them out, with your own label map.",
            classes=list(tiny),
        )
    if untimed:
        yield Finding(
            code="untimed_flows",
            message=f"{untimed:,} flows have no usable time, so this split neither trains nor tests on them.",
        )
