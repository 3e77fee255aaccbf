import numpy as np
import torch
from torch.testing import assert_close

from tests.detectors.models.graph_baselines.streams import influences, stream, untrained

FLOWS = stream(*((second, "ax") for second in range(7)), (8, "bx"), (9, "ay"), (61, "ax"))
CHAIN = [0, 1, 2, 3, 4, 5, 6, 8]


def test_a_batch_gives_what_the_dense_equation_gives_on_the_whole_graph():
    detector = untrained("gcn", edge_key="source", window_seconds=60, layers=2)
    batcher, network = detector.batcher(FLOWS), detector.network
    adjacency = torch.eye(len(FLOWS))
    adjacency[CHAIN[1:], CHAIN[:-1]] = adjacency[CHAIN[:-1], CHAIN[1:]] = 1
    scale = adjacency.sum(dim=1).rsqrt()
    hidden = network.encoder(batcher.features(FLOWS.judged))
    for layer in network.layers:
        hidden = ((scale[:, None] * adjacency * scale) @ layer.lin(hidden) + layer.bias).relu()

    targets = np.array([8, 2, 7, 2, 9])
    assert_close(network.embed(batcher.batch(targets)), hidden[targets])


def test_a_flow_hears_one_step_further_along_its_chain_with_each_layer():
    options = {"edge_key": "source", "window_seconds": 60}
    assert influences(untrained("gcn", layers=1, **options), FLOWS, 6) == [5, 6, 8]
    assert influences(untrained("gcn", layers=3, **options), FLOWS, 6) == [3, 4, 5, 6, 8]
