import pytest
import torch
from torch import nn
from torch.nn import functional
from torch.testing import assert_close

from detectors.errors import UnsuitableError
from detectors.models.dysat.network import StructuralAttention, TemporalAttention
from detectors.models.host_batching import HopTensors
from tests.detectors.models.graph_baselines.streams import influences, stream, untrained


def test_structural_attention_is_a_softmax_over_a_node_and_its_neighbours():
    torch.manual_seed(0)
    layer, nodes = StructuralAttention(5, 8, heads=2), torch.randn(4, 5)
    gat = layer.attention
    values = gat.lin(nodes[[2, 0, 3]]).view(3, 2, 4)
    scores = (values * gat.att_src).sum(dim=2) + (values[0] * gat.att_dst).sum(dim=2)
    weights = functional.leaky_relu(scores, 0.2).softmax(dim=0)
    expected = functional.elu((weights[..., None] * values).sum(dim=0).flatten()) + layer.residual(nodes[2])

    hop = HopTensors(receivers=torch.tensor([2]), links=torch.tensor([[0, 3], [0, 0]]))
    assert_close(layer(nodes, hop)[0], expected)


def test_temporal_attention_is_the_last_step_of_causal_self_attention_whatever_the_padding():
    torch.manual_seed(0)
    layer, steps = TemporalAttention(8, heads=2, snapshots=5), torch.randn(2, 3, 8)
    placed = steps + layer.positions[2:]
    heard, _ = layer.attention(
        placed, placed, placed, attn_mask=nn.Transformer.generate_square_subsequent_mask(3)
    )
    expected = (placed + heard + layer.feed_forward(heard).relu())[:, -1]

    padded = torch.cat([torch.randn(2, 2, 8), steps], dim=1)
    assert_close(layer(padded, (torch.arange(5) < 2).expand(2, 5)), expected)


def test_a_flow_hears_its_hosts_latest_snapshots_and_their_neighbours_there():
    flows = stream((0, "ap"), (60, "aq"), (61, "qr"), (62, "rs"), (120, "xy"), (180, "ab"), (240, "ab"))
    heard = [
        influences(untrained("dysat", window_seconds=60, snapshots=count), flows, 5) for count in (1, 2, 3)
    ]
    assert heard == [[5], [1, 2, 5], [0, 1, 2, 5]]


def test_heads_that_do_not_divide_the_width_are_refused():
    with pytest.raises(UnsuitableError, match="multiple of `heads`"):
        untrained("dysat", width=30, heads=4)
