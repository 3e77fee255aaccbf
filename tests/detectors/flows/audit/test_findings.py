"""Each finding is made where its fault is planted, and not on flows that lack it."""

import random

import pytest

from tests.detectors.flows.files import csv_of, flow


@pytest.fixture
def rows():
    """Flows whose label has nothing to do with anything else."""
    draw = random.Random(0)
    return [
        flow(
            number,
            src_ip=f"10.0.0.{draw.randrange(200)}",
            protocol=draw.choice(["tcp", "udp"]),
            state=draw.choice(["CON", "RST"]),
            label=draw.choice(["Benign", "Benign", "Scan"]),
            **{name: draw.randrange(999) for name in ("src_packets", "src_bytes", "dst_bytes")},
        )
        for number in range(600)
    ]


def with_attacks(rows, **changes):
    return csv_of(*(row | changes if row["label"] == "Scan" else row for row in rows))


def test_sound_data_has_no_findings(read, rows):
    assert set(read(csv_of(*rows)).findings) == {"roles_proposed"}


@pytest.mark.parametrize("change", [{"dst_bytes": 500}, {"state": "REJ"}, {"dst_bytes": ""}])
def test_a_feature_that_gives_a_class_away(read, rows, change):
    finding = read(with_attacks(rows, **change)).findings["giveaway_feature"]
    assert (finding.columns, finding.classes) == (list(change), ["Scan"])


def test_attacks_from_a_handful_of_hosts(read, rows):
    assert (
        "1 host (10.6.6.6)"
        in read(with_attacks(rows, src_ip="10.6.6.6")).findings["few_attack_hosts"].message
    )


def test_row_order_that_gives_the_label_away_matters_only_without_times(read, rows):
    ordered = csv_of(*sorted(rows, key=lambda row: row["label"]))
    assert "sorted_by_label" in read(ordered, time="").findings
    assert "sorted_by_label" not in read(ordered).findings
    assert "sorted_by_label" not in read(csv_of(*rows), time="").findings


@pytest.mark.parametrize(
    ("time", "is_found"),
    [
        ("2024-03-14 09:07:31", True),
        ("2024-03-1{}", True),
        ("2024-03-14 1{}:00", True),
        ("2024-03-14 09:0{}", False),
    ],
)
def test_row_order_matters_too_where_times_are_too_coarse_to_give_one(read, rows, time, is_found):
    timed = [row | {"time": time.format(number % 7)} for number, row in enumerate(rows)]
    findings = read(csv_of(*sorted(timed, key=lambda row: row["label"]))).findings
    assert ("sorted_by_label" in findings) == is_found


def test_duplicates_and_conflicts_are_counted_exactly(read, rows):
    copies = [rows[0] | {"src_ip": "10.1.1.1"}, rows[1], rows[2] | {"label": "Worm"}]
    findings = read(csv_of(*rows, *copies)).findings
    assert "3 flows" in findings["duplicates"].message
    assert findings["conflicting_labels"].message.startswith("2 flows")
    assert findings["conflicting_labels"].classes == [rows[2]["label"], "Worm"]
    assert findings["tiny_class"].classes == ["Worm"]


def test_a_class_confined_to_one_period(read, rows):
    assert read(with_attacks(rows, time="2024-03-14 09:05:00")).findings["confined_class"].classes == ["Scan"]


def test_a_column_is_constant_only_if_no_flow_differs(read, rows):
    rows = [row | {"same": 7, "nearly": 7, "gappy": 7} for row in rows]
    rows[-1] |= {"nearly": 8, "gappy": ""}
    assert read(csv_of(*rows)).findings["constant_columns"].columns == ["same"]
