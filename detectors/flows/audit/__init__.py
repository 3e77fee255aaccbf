"""What a researcher should know about a flow table before training on it."""

from detectors.flows.audit import classes, giveaways, repeats
from detectors.flows.audit.survey import Survey
from detectors.flows.manifest import Finding

# Those that can make a result wrong come first.
CHECKS = (
    giveaways.giveaway_features,
    giveaways.few_attack_hosts,
    giveaways.sorted_by_label,
    repeats.duplicates,
    repeats.conflicting_labels,
    classes.confined_classes,
    classes.tiny_classes,
    classes.missing_labels,
    classes.missing_times,
    repeats.constant_columns,
)


def audit(survey: Survey) -> list[Finding]:
    return [finding for check in CHECKS for finding in check(survey)]
