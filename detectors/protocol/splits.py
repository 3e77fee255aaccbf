"""The split rules. Each takes the labelled flows in capture order, and says where each goes and why."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from detectors.arrays import Integers
from detectors.errors import UnsuitableError
from detectors.flows.columns import FILE, SOURCE, TIME
from detectors.protocol.cutting import Part, Shares, cut, cut_each, cut_groups, shuffled
from detectors.protocol.options import SplitKind

CLASS = "class"
FINE_LABEL = "fine label"
FEATURE_HASH = "feature hash"

MEASURABLE_FLOWS = 20
"""A class of this size must reach every part. A smaller one cannot be measured anyway."""
HOST_DRAWS = 30

NO_ORDER = (
    "this dataset has no times. Use the `grouped` split, or declare that its rows are in capture order."
)


@dataclass(frozen=True)
class Split:
    kind: SplitKind
    parts: Integers
    reason: str


@dataclass(frozen=True)
class Splitter:
    flows: pl.DataFrame
    """In capture order, with flows of unknown time last."""
    classes: list[str]
    shares: Shares

    def auto(self) -> Split:
        if self.flows[TIME].is_null().all():
            grouped = self.grouped()
            return replace(grouped, reason=f"The dataset has no times. {grouped.reason}")
        by_time = self.time()
        missing = self._classes_missing_from_a_part(by_time.parts)
        if not missing:
            covered = f"This puts every class of {MEASURABLE_FLOWS} or more flows into every part."
            return replace(by_time, reason=f"{by_time.reason} {covered}")
        by_class = self.class_time()
        cause = f"A plain split by time would leave {', '.join(missing)} out of a part."
        return replace(by_class, reason=f"{cause} {by_class.reason}")

    def time(self) -> Split:
        timed = self._timed_count("time")
        # A flow of unknown time is neither early nor late, so it goes into no part.
        parts = np.full(self.flows.height, Part.CONTEXT, np.int8)
        parts[:timed] = cut(np.ones(timed, int), self.shares)
        return Split("time", parts, "The earliest flows train, the latest test.")

    def class_time(self) -> Split:
        self._timed_count("class-time")
        # A label that has no times at all is one long tie, and so keeps its file order.
        has_place = self.flows.select(
            pl.col(TIME).is_not_null() | pl.col(TIME).is_null().all().over(FINE_LABEL)
        )
        placed = np.flatnonzero(has_place.to_series())
        labels, count = self.flows[FINE_LABEL].to_numpy()[placed], len(placed)
        parts = np.full(self.flows.height, Part.CONTEXT, np.int8)
        parts[placed] = cut_each(labels, np.ones(count, int), np.arange(count), self.shares)
        reason = (
            "Within each label the earliest flows train and the latest test, "
            "so training and test share attack episodes."
        )
        return Split("class-time", parts, reason)

    def grouped(self) -> Split:
        groups, labels = self.flows[FEATURE_HASH].to_numpy(), self.flows[FINE_LABEL].to_numpy()
        reason = "Flows are dealt at random within each label, and those with equal features stay together."
        return Split("grouped", cut_groups(groups, labels, self.shares), reason)

    def random(self) -> Split:
        labels = self.flows[FINE_LABEL].to_numpy()
        parts = cut_each(labels, np.ones(len(labels), int), shuffled(len(labels)), self.shares)
        reason = "Flows are dealt at random, so near-copies of test flows are trained on: this is optimistic."
        return Split("random", parts, reason)

    def hosts(self) -> Split:
        if self.flows[SOURCE].is_null().all():
            raise UnsuitableError("The `hosts` split needs source addresses, and this dataset has none.")
        hosts = self.flows[SOURCE].rank("dense").fill_null(0).to_numpy()
        classes = self.flows[CLASS].to_numpy()
        # A host can carry several classes, so one deal may miss a class that another would spread.
        for draw in range(HOST_DRAWS):
            parts = cut_groups(hosts, classes, self.shares, draw)
            if not (missing := self._classes_missing_from_a_part(parts)):
                return Split("hosts", parts, "No source host is in two parts.")
            counts = {name: len(np.unique(hosts[classes == self.classes.index(name)])) for name in missing}
            if min(counts.values()) < 3:
                break
        listed = ", ".join(f"{name} has {count}" for name, count in counts.items())
        raise UnsuitableError(
            f"The `hosts` split needs source hosts of each class in all three parts, and there are too few: "
            f"{listed}. Use another split, group labels more coarsely, or leave those labels out."
        )

    def given(self, test_files: list[int]) -> Split:
        is_test = self.flows[FILE].is_in(test_files).to_numpy()
        if is_test.all():
            raise UnsuitableError("Every labelled flow is in a test file, so nothing is left to train on.")
        shares = Shares(self.shares.validation, 0)
        rest = Splitter(self.flows.filter(~is_test), self.classes, shares).auto()
        parts = np.full(len(is_test), Part.TEST, np.int8)
        parts[~is_test] = rest.parts
        reason = f"The named files are the test set. Validation is cut from the others by `{rest.kind}`."
        return Split("given", parts, reason)

    def _timed_count(self, kind: SplitKind) -> int:
        if not (count := self.flows[TIME].count()):
            raise UnsuitableError(f"The `{kind}` split needs an order, and {NO_ORDER}")
        return count

    def _classes_missing_from_a_part(self, parts: Integers) -> list[str]:
        counts = count_by_part(self.flows[CLASS].to_numpy(), parts, len(self.classes))
        sizes = np.bincount(self.flows[CLASS], minlength=len(self.classes))
        wanted = counts if self.shares.test else counts[:, : Part.TEST]
        missing = (sizes >= MEASURABLE_FLOWS) & (wanted == 0).any(axis=1)
        return [self.classes[index] for index in np.flatnonzero(missing)]


def count_by_part(labels: Integers, parts: Integers, class_count: int) -> Integers:
    """Flows by class (rows) in training, validation and test (columns)."""
    used = (Part.TRAIN, Part.VALIDATION, Part.TEST)
    return np.column_stack([np.bincount(labels[parts == part], minlength=class_count) for part in used])
