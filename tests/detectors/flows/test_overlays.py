"""Who calls whom in each kind of botnet."""

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from detectors.flows.overlays import draw_calls


def calls_of(topology, bots, peers=32):
    return [tuple(call) for call in draw_calls(topology, bots, peers, np.random.default_rng(0)).T.tolist()]


def test_a_stars_bots_all_call_its_centre():
    assert calls_of("star", 4) == [(1, 0), (2, 0), (3, 0)]


def test_a_chord_bot_knows_those_a_power_of_two_ahead():
    assert set(calls_of("chord", 10)) == {
        (bot, (bot + step) % 10) for bot in range(10) for step in (1, 2, 4, 8)
    }


def test_a_chord_bot_with_two_peers_calls_its_successor_and_one_other_finger():
    steps = np.array([(called - caller) % 100 for caller, called in calls_of("chord", 100, peers=2)])
    assert set(steps[0::2]) == {1}
    assert set(steps[1::2]) == {2, 4, 8, 16, 32, 64}


def test_a_de_bruijn_bot_calls_its_number_shifted_by_a_bit():
    assert calls_of("de-bruijn", 4) == [(0, 1), (1, 2), (1, 3), (2, 0), (2, 1), (3, 2)]


def test_a_kademlia_bot_knows_one_peer_in_each_bucket():
    buckets = [(caller, (caller ^ called).bit_length()) for caller, called in calls_of("kademlia", 16)]
    assert buckets == [(bot, bucket) for bot in range(16) for bucket in (1, 2, 3, 4)]


@pytest.mark.parametrize("topology", ["star", "chord", "de-bruijn", "kademlia"])
@pytest.mark.parametrize("bots", [3, 5, 16, 77])
def test_a_whole_overlay_joins_all_bots_with_no_repeat_and_no_loop(topology, bots):
    calls = calls_of(topology, bots)
    assert len(set(calls)) == len(calls)
    assert all(caller != called for caller, called in calls)
    adjacency = sparse.coo_array((np.ones(len(calls)), np.array(calls).T), shape=(bots, bots))
    assert connected_components(adjacency, directed=False)[0] == 1
