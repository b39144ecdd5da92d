"""The fused kernels against plain torch, which a float64 model always uses."""

import pytest
import torch
import toy
from torch import nn

from graftmt.model import operations
from graftmt.model.architecture import Architecture
from graftmt.model.kernels.arrays import threads

SHAPES = [
    toy.SHAPE,
    Architecture(encoder_layers=1, decoder_layers=1, width=96, heads=2, feedforward=64, activation="swish"),
    Architecture(encoder_layers=1, decoder_layers=1, width=32, heads=4, feedforward=40, activation="gelu"),
]


@pytest.fixture(params=[1, 2])
def thread_count(request):
    torch.set_num_threads(request.param)
    yield request.param
    torch.set_num_threads(1)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("precision", "tolerance"), [(torch.float32, 1e-4), (torch.bfloat16, 0.1)])
@pytest.mark.parametrize("longest", [0, 40])
def test_loss_and_gradients(shape, precision, tolerance, longest, thread_count):
    source, target = (toy.packed(toy.random_ids(9 if longest else 70, 101, longest, seed)) for seed in (1, 2))
    fast, plain = (toy.random_network(101, kind, shape=shape) for kind in (precision, torch.float64))
    losses = [network.loss(source, target, 0.1) for network in (fast, plain)]
    for loss in losses:
        (3 * loss).backward()
    assert losses[0].dtype == torch.float32
    assert losses[0].item() == pytest.approx(losses[1].item(), rel=tolerance / 10)
    for (name, ours), theirs in zip(fast.named_parameters(), plain.parameters(), strict=True):
        assert (ours.grad - theirs.grad).norm() <= tolerance * theirs.grad.norm() + 1e-6, name
    assert threads() <= torch.get_num_threads() == thread_count


def test_dropout_keeps_the_right_share_and_repeats_its_mask_backwards():
    torch.manual_seed(0)
    x = torch.ones(512, 256, requires_grad=True)
    y, other = operations.dropout(x, 0.3), operations.dropout(x, 0.3)
    y.sum().backward()
    kept = (y > 0).float()
    assert y.unique().tolist() == pytest.approx([0, 1 / 0.7])
    assert kept.mean() == pytest.approx(0.7, abs=0.005)
    for neighbour in (kept.roll(1, 0), kept.roll(1, 1), other > 0):
        assert (kept * neighbour).mean() == pytest.approx(0.49, abs=0.005)
    assert torch.equal(x.grad, y)


def test_dropout_inside_add_norm():
    layer, norm, upstream = nn.Linear(16, 32), nn.LayerNorm(32), torch.randn(50, 32)
    x, residual = torch.randn(50, 16, requires_grad=True), torch.randn(50, 32, requires_grad=True)
    inputs = [x, residual, *layer.parameters(), *norm.parameters()]
    torch.manual_seed(1)
    fused = operations.add_norm(x, layer, residual, norm, 0.4)
    torch.manual_seed(1)
    plain = norm(residual + layer(x) * operations.dropout(torch.ones(50, 32), 0.4))
    torch.testing.assert_close(fused, plain)
    torch.testing.assert_close(
        *(torch.autograd.grad(y, inputs, upstream) for y in (fused, plain)), atol=1e-4, rtol=1e-4
    )


@pytest.mark.parametrize("precision", [torch.float32, torch.bfloat16])
@pytest.mark.parametrize("name", ["encoder.0.feedforward.up.bias", "decoder.1.cross.query.weight", "output_bias"])
def test_a_nan_is_never_swallowed(precision, name):
    network, text = toy.random_network(50, precision), toy.packed(toy.random_ids(4, 50))
    network.get_parameter(name).data.view(-1)[3] = torch.nan
    assert network.loss(text, text).isnan()
