import numpy as np

from tests.detectors.models.graph_baselines.streams import influences, stream, untrained

FLOWS = stream((0, "an"), (1, "nx"), (2, "xy"), (3, "cb"), (4, "ab"), (5, "ab"))


def test_a_flow_reads_what_was_posted_to_its_hosts_before_it():
    assert influences(untrained("apan", neighbours=0), FLOWS, 4) == [0, 3, 4]


def test_propagation_brings_a_neighbours_flow_and_none_from_further_away():
    assert influences(untrained("apan", neighbours=1), FLOWS, 4) == [0, 1, 3, 4]


def test_new_mail_pushes_the_oldest_out():
    assert influences(untrained("apan", neighbours=1, mailbox=1), FLOWS, 4) == [1, 3, 4]


def test_the_age_of_a_mail_counts_and_the_date_does_not():
    detector = untrained("apan")
    soon, late, next_week = (
        detector.predict(stream((first, "ab"), (second, "ab")))[1]
        for first, second in [(0, 1), (0, 1000), (604_800, 604_801)]
    )
    assert not np.allclose(soon, late, atol=1e-5)
    assert np.allclose(soon, next_week, atol=1e-6)


def test_a_flow_of_unknown_time_neither_reads_mail_nor_posts_any():
    flows = stream((0, "ab"), (np.nan, "ab"), (2, "ab"))
    assert influences(untrained("apan"), flows, 1) == [1]
    assert influences(untrained("apan"), flows, 2) == [0, 2]
