import pytest
import torch
from torch.testing import assert_close

from detectors.models.cw_rnn.network import CwRnnNetwork
from detectors.models.cw_rnn.spec import CW_RNN
from tests.detectors.windows import SHAPE, ragged_batch


def step_by_step(network, options, window):
    """One window with no padding, by the paper's equations, one step at a time."""
    count, width = len(options.periods), options.width
    states, history, priors = [window.new_zeros(width)] * count, [], []
    for step, flow in enumerate(window):
        ticking = [i for i, period in enumerate(options.periods) if (len(window) - 1 - step) % period == 0]
        before = list(states)
        for i in ticking:
            clock = network.clockwork[i]
            others = range(i) if options.direction == "fast-to-slow" else range(count - 1, i, -1)
            from_flow, *from_others = clock.incoming.weight.split([len(flow), *[width] * len(others)], dim=1)
            total = from_flow @ flow + clock.recurrent.weight @ before[i] + clock.incoming.bias
            total = total + sum(weight @ before[j] for weight, j in zip(from_others, others, strict=True))
            candidate, gate = total[:width].tanh(), total[width:].sigmoid()
            states[i] = (1 - gate) * before[i] + gate * candidate
        history.append(torch.cat(states))
        priors.append(network.attention.priors[ticking].sum() if options.attention else 0)
    if not options.attention:
        return network.classifier(history[-1])
    joined = torch.stack(history)
    keys = network.attention.keys
    hidden = joined @ torch.cat([key.weight for key in keys], dim=1).T + keys[0].bias
    scores = network.attention.context(hidden.tanh()).squeeze(1) + torch.stack(priors)
    return network.classifier(scores.softmax(dim=0) @ joined)


@pytest.mark.parametrize("direction", ["fast-to-slow", "slow-to-fast"])
@pytest.mark.parametrize(
    "changes",
    [
        {"window": 9},
        {"window": 1},
        {"window": 6, "attention": False, "projection_layers": 0},
        {"window": 7, "periods": [1, 2, 3, 4]},
        {"window": 4, "periods": [1, 1]},
        {"window": 8, "periods": [2, 3, 20]},
    ],
)
def test_the_fast_form_equals_a_plain_loop_in_output_and_gradient(direction, changes):
    options = CW_RNN.resolve(changes={"width": 5, "direction": direction, **changes})
    network, batch = CwRnnNetwork(options, SHAPE).double().eval(), ragged_batch(options.window)
    parameters = list(network.parameters())
    for parameter in parameters:
        torch.nn.init.normal_(parameter, std=0.3)

    fast = network(batch)
    windows = zip(batch.spread(network.projection(network.input(batch.flows))), batch.mask, strict=True)
    plain = torch.stack([step_by_step(network, options, steps[mask]) for steps, mask in windows])
    assert_close(fast, plain)
    assert_close(*(torch.autograd.grad(logits.square().sum(), parameters) for logits in (fast, plain)))


def test_dropout_takes_more_from_slower_modules():
    options = CW_RNN.resolve(changes={"dropout": 0.8, "period_power": 1, "width": 4})
    network = CwRnnNetwork(options, SHAPE).train()
    network.classifier = torch.nn.Identity()
    torch.manual_seed(0)
    dropped = network.classify(torch.ones(5000, 4, 4)).unflatten(1, (4, 4)) == 0
    assert dropped.float().mean(dim=(0, 2)).tolist() == pytest.approx([0.1, 0.2, 0.4, 0.8], abs=0.02)
