import numpy as np

from detectors.context.host_graphs import HostGraphs
from detectors.context.host_neighbours import HostNeighbours
from detectors.flows.columns import DESTINATION, SOURCE, TIME
from tests.detectors.tables import at, flows_of

# Node 0 is the server, and nodes 1 to 9 are its clients.
STAR = HostGraphs.of(flows_of({TIME: at(range(9)), SOURCE: ["s"] * 9, DESTINATION: list("abcdefghi")}), 60)


def heard(nodes, most):
    hop = HostNeighbours(STAR, most).hop_to(np.array(nodes))
    assert hop.senders[hop.receivers].tolist() == nodes
    senders, receivers = hop.links
    return [hop.senders[senders[receivers == row]].tolist() for row in range(len(nodes))]


def test_a_host_with_few_neighbours_hears_them_all_and_not_itself():
    assert heard([0, 5], most=9) == [list(range(1, 10)), [0]]


def test_a_busy_host_hears_the_same_evenly_spaced_few_in_any_batch():
    assert heard([0], most=3) == [[1, 4, 7]]
    assert heard([2, 0, 9], most=3) == [[0], [1, 4, 7], [0]]
