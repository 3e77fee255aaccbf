from datetime import datetime

import pytest

from detectors.flows.audit import survey
from detectors.flows.table import read_profile
from tests.detectors.flows.files import csv_of, flow, flows


def test_the_timeline_counts_every_timed_flow_by_class(read):
    timeline = read_profile(read(csv_of(*flows(300), flow(label=""), flow(time=""))).folder).timeline
    assert (timeline.step_seconds, timeline.starts[0]) == (5, datetime(2024, 3, 14, 9))
    assert {label: sum(row) for label, row in timeline.counts.items()} == {
        "Benign": 200,
        "Scan": 100,
        "Unlabelled": 1,
    }
    assert timeline.counts["Scan"][:2] == [1, 2]


def test_distributions_set_benign_against_attack(read):
    profile = read_profile(read(csv_of(*flows(5), flow(5, dst_packets="")), time="").folder)
    packets = next(feature for feature in profile.features if feature.name == "dst_packets")
    assert (packets.minimum, packets.maximum, packets.missing) == (2, 4, 1)
    assert packets.bins == ["2", "3", "4", "(missing)"]
    assert packets.shares == {"Benign": [0.5, 0.5, 0, 0], "Attack": [0, 0, 0.5, 0.5]}
    assert profile.timeline is None


def test_the_sample_keeps_rare_classes_and_weighs_the_common_ones_back_up(read, monkeypatch):
    monkeypatch.setattr(survey, "SAMPLE_ROWS", 300)
    profile = read_profile(
        read(csv_of(*flows(2000, label="Flood"), *flows(20, label="Worm", state="RST")), benign=[]).folder
    )
    state = next(feature for feature in profile.features if feature.name == "state")
    assert profile.sampled_rows < 300
    assert state.shares["Attack"] == pytest.approx([2000 / 2020, 20 / 2020], abs=1e-4)
