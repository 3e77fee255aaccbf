import polars as pl
import pytest

from detectors.errors import UnsuitableError
from detectors.flows.columns import DESTINATION_PORT, FILE, LABEL, PORTABLE_NUMERIC, PROTOCOL
from detectors.flows.manifest import Finding
from detectors.protocol.cutting import Part
from detectors.protocol.given import with_test_set
from detectors.protocol.options import Protocol
from detectors.protocol.plan import plan_for
from tests.detectors.tables import easy_flows, table_of

FLOWS = easy_flows()


def summary(flows=FLOWS, families=None, findings=(), **protocol):
    return plan_for(table_of(flows, families, findings=findings), Protocol(**protocol)).summary


@pytest.mark.parametrize(
    ("labels", "classes", "benign"),
    [
        ("families", ["Benign", "Probe"], ["Benign"]),
        ("fine", ["Benign", "Flood", "Scan"], ["Benign", "Flood"]),
        ("binary", ["Benign", "Attack"], ["Benign"]),
        ({"Flood": "Noise"}, ["Benign", "Noise", "Probe"], ["Benign", "Noise"]),
        ({"Flood": "Bad", "Scan": "Bad"}, ["Benign", "Bad"], ["Benign"]),
    ],
)
def test_labels_are_grouped_into_classes(labels, classes, benign):
    found = summary(families={"Flood": "Benign", "Scan": "Probe"}, labels=labels)
    assert (found.classes, found.benign) == (classes, benign)


def test_a_label_that_is_left_out_is_in_no_part():
    found = summary(labels={"Scan": None})
    assert found.classes == ["Benign", "Flood"]
    assert found.split.train + found.split.validation + found.split.test == 720


@pytest.mark.parametrize("labels", ["families", "binary"])
def test_a_held_out_family_is_all_in_the_test_as_a_class_of_its_own(labels):
    found = summary(labels=labels, hold_out="Scan")
    assert dict(found.counts["Scan"]) == {"train": 0, "validation": 0, "test": 180}
    assert (found.split.kind, [finding.code for finding in found.findings]) == ("time", ["held_out"])


def test_feature_sets():
    flows = FLOWS.with_columns(pl.col("duration").alias(name) for name in PORTABLE_NUMERIC)
    own = ["duration", "packets", "src_bytes", "dst_bytes", "noise", "protocol", "state"]
    assert summary(flows).features == own
    assert set(summary(flows, features="flow+port").features) == {*own, DESTINATION_PORT}
    assert summary(flows, features="portable").features == [*PORTABLE_NUMERIC, PROTOCOL]
    assert summary(flows, exclude=["duration", "state"]).features == own[1:-1]


@pytest.mark.parametrize(
    ("protocol", "message"),
    [
        ({"labels": {"Worm": "Bad"}}, "names Worm"),
        ({"labels": {"Scan": None, "Flood": "Benign"}}, "only the class Benign"),
        ({"hold_out": "Benign"}, "families are Flood, Scan"),
        ({"hold_out": "Scan", "labels": {"Flood": None}}, "only the class Benign"),
        ({"exclude": ["size"]}, "Cannot exclude size"),
        ({"features": "portable"}, "lacks some"),
    ],
)
def test_a_protocol_that_does_not_fit_says_why(protocol, message):
    with pytest.raises(UnsuitableError, match=message):
        summary(**protocol)


def test_repeated_flows_are_reported_and_can_be_removed():
    twice = pl.concat([FLOWS, FLOWS])
    leaky = summary(twice, split="random")
    assert leaky.test_rows_in_training == pytest.approx(0.7, abs=0.06)
    assert "test_rows_in_training" in [finding.code for finding in leaky.findings]
    clean = summary(twice, split="random", drop_duplicates=True)
    assert (clean.test_rows_in_training, clean.split.test) == (0, 180)


def test_removing_duplicates_takes_the_copy_in_a_given_test_file():
    flows = pl.concat(
        [FLOWS[:300].with_columns(pl.lit(0).alias(FILE)), FLOWS[200:].with_columns(pl.lit(1).alias(FILE))]
    )
    assert summary(flows, split="given", test_files=["0.csv"], drop_duplicates=True).split.test == 200


def test_the_cap_thins_training_classes_and_nothing_else():
    whole, capped = summary(), summary(max_training_flows_per_class=200)
    assert [counts.train for counts in capped.counts.values()] == [200, 126, 126]
    assert (capped.split.validation, capped.split.test) == (whole.split.validation, whole.split.test)
    assert capped.split.fingerprint != whole.split.fingerprint


def test_only_the_findings_that_bear_on_the_protocol_are_repeated():
    findings = [
        Finding(code="giveaway_feature", message="", columns=["packets"]),
        Finding(code="constant_columns", message=""),
    ]
    assert summary(findings=findings).findings == findings[:1]
    assert summary(findings=findings, exclude=["packets"]).findings == []


def test_a_second_dataset_can_be_the_test_set():
    test = easy_flows(200, seed=1).with_columns(pl.col(LABEL).replace("Scan", "Worm"), extra=pl.lit(1.0))
    plan = plan_for(*with_test_set(table_of(FLOWS), table_of(test), Protocol()))
    assert (plan.parts == Part.TEST).tolist() == [False] * 900 + [True] * 200
    assert [finding.classes for finding in plan.summary.findings if finding.code == "untrained_class"] == [
        ["Worm"]
    ]


def test_a_test_dataset_may_spell_its_features_another_way():
    test = easy_flows(200, seed=1)
    table, _ = with_test_set(table_of(FLOWS), table_of(test.rename({"src_bytes": "Src Bytes"})), Protocol())
    assert table.flows.collect()["src_bytes"][900:].equals(test["src_bytes"])


@pytest.mark.parametrize(
    ("test", "message"),
    [
        (FLOWS, "the same files"),
        (FLOWS.drop("noise"), "lacks the features noise"),
        (FLOWS.drop(LABEL), "no labels"),
    ],
)
def test_an_unfit_test_dataset_is_refused(test, message):
    with pytest.raises(UnsuitableError, match=message):
        with_test_set(table_of(FLOWS), table_of(test), Protocol())
