import numpy as np
import polars as pl
import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from detectors.errors import UnsuitableError
from detectors.flows.columns import DESTINATION, DESTINATION_PORT, FILE, LABEL, SOURCE, TIME
from detectors.flows.manifest import Finding
from detectors.protocol.cutting import Part
from detectors.protocol.options import Protocol
from detectors.protocol.plan import plan_for
from tests.detectors.tables import at, easy_flows, table_of

seeded = settings(derandomize=True, max_examples=25, deadline=None)
JUDGED = (Part.TRAIN, Part.VALIDATION, Part.TEST)


@st.composite
def captures(draw):
    """Unsorted, with tied times, repeated features and a rare class."""
    random = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    count = draw(st.integers(40, 500))
    return pl.DataFrame(
        {
            TIME: at(random.integers(draw(st.integers(1, 1000)), size=count)),
            SOURCE: random.integers(draw(st.integers(20, 80)), size=count).astype(str),
            DESTINATION: ["server"] * count,
            LABEL: random.choice(["Benign", "Scan", "Worm"], count, p=[0.6, 0.38, 0.02]),
            "size": random.integers(draw(st.integers(30, 1000)), size=count),
        }
    )


def split(flows, kind="auto", **protocol):
    plan = plan_for(table_of(flows), Protocol(split=kind, **protocol))
    return pl.DataFrame(flows).with_columns(part=plan.parts), plan.summary


def in_capture_order(flows):
    return flows.sort(TIME, maintain_order=True)


@seeded
@given(captures(), st.sampled_from(["auto", "time", "class-time", "grouped", "random", "hosts"]))
def test_every_flow_is_in_exactly_one_part_and_always_the_same(flows, kind):
    try:
        parted, summary = split(flows, kind)
    except UnsuitableError:
        reject()
    sizes = [(parted["part"] == part).sum() for part in JUDGED]
    assert sizes == [summary.split.train, summary.split.validation, summary.split.test]
    assert sum(sizes) == flows.height
    assert min(sizes) > 0
    assert split(flows, kind)[1].split.fingerprint == summary.split.fingerprint


@seeded
@given(captures())
def test_time_puts_earlier_flows_first_and_keeps_file_order_in_ties(flows):
    parted, summary = split(flows, "time")
    assert in_capture_order(parted)["part"].is_sorted()
    assert summary.split.train == pytest.approx(0.7 * flows.height, abs=1)
    assert summary.split.test == pytest.approx(0.2 * flows.height, abs=1)


@seeded
@given(captures())
def test_class_time_does_the_same_within_each_label(flows):
    for one_label in in_capture_order(split(flows, "class-time")[0]).partition_by(LABEL):
        assert one_label["part"].is_sorted()
        assert one_label["part"].n_unique() == min(one_label.height, 3)
        assert one_label["part"][0] == Part.TRAIN


@seeded
@given(captures(), st.sampled_from([("grouped", "size"), ("hosts", SOURCE)]))
def test_groups_stay_on_one_side(flows, rule):
    kind, column = rule
    try:
        parted, _ = split(flows, kind)
    except UnsuitableError:
        reject()
    assert parted.group_by(column).agg(pl.col("part").n_unique())["part"].max() == 1


@pytest.mark.parametrize("kind", ["grouped", "random"])
def test_dealt_splits_are_stratified_by_the_shares_that_were_set(kind):
    _, summary = split(easy_flows(), kind, validation_share=0.2, test_share=0.3)
    assert dict(summary.counts["Scan"]) == {"train": 90, "validation": 36, "test": 54}
    assert summary.split.optimistic == (kind == "random")


def test_grouped_is_the_same_with_and_without_the_port():
    flows = easy_flows().select(LABEL, DESTINATION_PORT, "packets")
    without, with_port = (split(flows, features=features)[1] for features in ("flow", "flow+port"))
    assert without.split.fingerprint == with_port.split.fingerprint
    assert with_port.test_rows_in_training == 0


def test_auto_says_which_split_it_chose_and_why():
    flows = easy_flows()
    assert split(flows)[1].split.kind == "time"
    assert split(flows.drop(TIME))[1].split.kind == "grouped"

    def with_early_worms(count):
        return flows.with_columns(flows[LABEL].clone().scatter(range(count), "Worm"))

    assert split(with_early_worms(19))[1].split.kind == "time"
    confined = split(with_early_worms(20))[1].split
    assert confined.kind == "class-time"
    assert "Worm" in confined.reason
    assert "share attack episodes" in confined.reason


def test_flows_without_a_time_or_a_label_move_no_other_flow():
    flows = easy_flows()
    untimed, unlabelled = flows[:40].drop(TIME), flows[:30].drop(LABEL)
    parted, summary = split(pl.concat([untimed, unlabelled, flows], how="diagonal"))
    assert (parted["part"][:70] == Part.CONTEXT).all()
    assert parted["part"][70:].equals(split(flows)[0]["part"])
    assert any(finding.message.startswith("40 flows have no usable time") for finding in summary.findings)


def test_a_label_with_no_times_at_all_is_split_in_file_order():
    parted, summary = split(easy_flows().with_columns(pl.when(pl.col(LABEL) != "Scan").then(TIME)))
    assert summary.split.kind == "class-time"
    assert dict(summary.counts["Scan"]) == {"train": 126, "validation": 18, "test": 36}
    assert parted.filter(pl.col(LABEL) == "Scan")["part"].is_sorted()


def test_hosts_is_refused_where_a_class_has_too_few():
    flows = easy_flows().with_columns(
        pl.when(pl.col(LABEL) != "Scan").then(SOURCE).otherwise(pl.lit("scanner"))
    )
    with pytest.raises(UnsuitableError, match="Scan has 1"):
        split(flows, "hosts")


def test_given_tests_on_the_named_files_and_validates_on_the_others():
    flows = easy_flows().with_columns((pl.int_range(pl.len()) % 3).alias(FILE))
    parted, summary = split(flows, "given", test_files=["1.csv"])
    assert (parted["part"] == Part.TEST).equals(parted[FILE] == 1, check_names=False)
    assert (summary.split.train, summary.split.validation) == (540, 60)


@pytest.mark.parametrize(
    ("dropped", "protocol", "message"),
    [
        ([TIME], {"kind": "time"}, "has no times"),
        ([TIME], {"kind": "class-time"}, "has no times"),
        ([SOURCE], {"kind": "hosts"}, "needs source addresses"),
        ([LABEL], {}, "no labels"),
        ([], {"kind": "given"}, "needs test files"),
        ([], {"kind": "given", "test_files": ["other.csv"]}, "no file other.csv"),
        ([], {"kind": "given", "test_files": ["0.csv"]}, "nothing is left to train on"),
    ],
)
def test_a_split_that_cannot_be_made_says_why(dropped, protocol, message):
    with pytest.raises(UnsuitableError, match=message):
        split(easy_flows().drop(dropped), **protocol)


@pytest.mark.parametrize("kind", ["auto", "time", "class-time", "grouped", "random"])
def test_two_flows_are_too_few(kind):
    with pytest.raises(UnsuitableError):
        split(easy_flows()[5:7], kind)


def test_rows_can_be_declared_in_order_unless_they_are_sorted_by_label():
    flows = easy_flows().drop(TIME)
    parted, summary = split(flows, rows_in_order=True)
    assert summary.split.kind == "time"
    assert parted["part"].is_sorted()
    sorted_table = table_of(flows, findings=[Finding(code="sorted_by_label", message="")])
    with pytest.raises(UnsuitableError, match="sorted by label"):
        plan_for(sorted_table, Protocol(rows_in_order=True))
