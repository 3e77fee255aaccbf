import torch
from torch.nn import functional
from torch.testing import assert_close

from detectors.models.detector import Shape
from detectors.models.ms_bigru.network import MsBigruNetwork
from detectors.models.ms_bigru.spec import MS_BIGRU
from tests.detectors.windows import SHAPE, ragged_batch


def count(*blocks):
    return sum(parameter.numel() for block in blocks for parameter in block.parameters())


def test_each_block_has_the_parameter_count_of_the_papers_table():
    shape = Shape([f"feature {n}" for n in range(84)], {}, [f"class {n}" for n in range(14)], [])
    network = MsBigruNetwork(MS_BIGRU.resolve("paper"), shape)
    multi_scale = network.multi_scale
    assert count(network.projection) == 5440
    assert [count(branch) for branch in multi_scale.branches] == [4288, 4416, 4544]
    assert count(multi_scale.skip, multi_scale.fuse, multi_scale.norm) == 49_920
    assert count(network.excitation) == 9432
    assert count(network.bigru) == 99_072
    assert count(network.scorer) == 129
    assert count(network.classifier) == 1806
    assert count(network) == 179_047


def plainly(network, window):
    """One window with no padding, as (steps, inputs), through the blocks as the paper draws them."""
    block = network.multi_scale
    projected = network.projection(window)
    branches = []
    for branch in block.branches:
        kernel = branch.depthwise.weight.squeeze(2)
        mixed = functional.conv1d(projected.T, kernel, padding=kernel.shape[2] // 2, groups=len(kernel))
        branches.append(branch.norm(branch.pointwise(mixed.T)).relu())
    fused = block.norm(block.fuse(torch.cat(branches, dim=1)) + block.skip(projected))
    excited = fused * network.excitation.gate(fused.mean(dim=0))
    onward, back = network.bigru.onward.layer(excited)[0], network.bigru.back(excited.flip(0))[0].flip(0)
    states = torch.cat([onward, back], dim=1)
    return network.classifier((network.scorer(states).softmax(dim=0) * states).sum(dim=0))


def test_a_ragged_batch_gives_what_each_window_gives_alone():
    network, batch = MsBigruNetwork(MS_BIGRU.resolve("paper"), SHAPE), ragged_batch()
    network(batch)  # Moves the batch norms' running statistics off their start.
    network.eval()
    windows = zip(batch.spread(network.input(batch.flows)), batch.mask, strict=True)
    assert_close(network(batch), torch.stack([plainly(network, steps[mask]) for steps, mask in windows]))
