import numpy as np
import torch
from numpy.testing import assert_allclose
from torch.testing import assert_close

from tests.detectors.models.graph_baselines.streams import influences, stream, untrained

PAIRS = ["ab", "ab", "cb", "cd", "de", "ef", "xy"]
FLOWS = stream(*enumerate(PAIRS), (61, "ab"))


def test_averaging_first_gives_what_a_message_for_each_flow_gives():
    detector = untrained("e-graphsage", window_seconds=60, layers=3)
    network = detector.network
    incident = {host: [] for host in "".join(PAIRS)}
    peers = {host: set() for host in incident}
    for position, (source, destination) in enumerate(PAIRS):
        protocol = FLOWS.categories(position)[0]
        edge = torch.tensor([1, *FLOWS.numeric(position), protocol == 1, protocol == 2], dtype=torch.float32)
        incident[source].append(torch.cat([edge, 0 * edge]))
        incident[destination].append(torch.cat([0 * edge, edge]))
        peers[source].add(destination)
        peers[destination].add(source)

    def heard(layer, host):
        return torch.stack([network.from_flows[layer](edge) for edge in incident[host]]).mean(dim=0)

    hosts = {host: heard(0, host).relu() for host in incident}
    for layer, sage in enumerate(network.from_hosts, 1):
        around = {host: torch.stack([sage.lin_l(hosts[peer]) for peer in peers[host]]) for host in hosts}
        hosts = {
            host: (heard(layer, host) + around[host].mean(dim=0) + sage.lin_r(hosts[host])).relu()
            for host in hosts
        }

    embedded = network.embed(detector.batcher(FLOWS).batch(np.array([3, 0])))
    assert_close(embedded, torch.stack([torch.cat([hosts[end] for end in pair]) for pair in ("cd", "ab")]))


def test_each_layer_reaches_the_flows_of_hosts_one_hop_further_in_the_same_window():
    assert influences(untrained("e-graphsage", window_seconds=60, layers=1), FLOWS, 0) == [0, 1, 2]
    assert influences(untrained("e-graphsage", window_seconds=60, layers=2), FLOWS, 0) == [0, 1, 2, 3]


def test_only_their_own_features_tell_apart_the_flows_between_two_hosts():
    by_hosts = untrained("e-graphsage", own_features=False).predict(FLOWS)
    assert_allclose(by_hosts[0], by_hosts[1], atol=1e-6)
    by_flows = untrained("e-graphsage", own_features=True).predict(FLOWS)
    assert not np.allclose(by_flows[0], by_flows[1], atol=1e-4)
