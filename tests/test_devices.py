"""The path that a GPU takes. Tests marked `gpu` need one; the others check as much of it as a CPU can."""

import sys

import numpy as np
import pytest
import torch
import toy

from graftmt.decoding.search import search_all
from graftmt.decoding.settings import Decoding
from graftmt.model.packing import pack
from graftmt.model.transformer import Transformer
from graftmt.text.subwords import flatten
from graftmt.training.batches import Batches
from graftmt.training.loop import Trainer
from graftmt.training.settings import Training
from graftmt.training.tokens import Sentences
from graftmt.training.translation import Translation
from graftmt.transfer.adaptation import Adapter, Stack
from graftmt.transfer.settings import Adaptation

CUDA = torch.device("cuda")
IDS = toy.random_ids(200, 50, longest=30)
TEXT = Sentences.of(IDS)


def trainer(kind, device, **options):
    settings = Training(**{"warmup": 5, "steps": 60} | options)
    networks = [toy.random_network(50, torch.bfloat16, source_size=50).to(device) for _ in range(2)]
    networks[0].dropout = 0.1
    batches = Batches([TEXT] * (2 if kind == "train" else 1), [np.arange(200)], 512, 0, device)
    if kind == "train":
        return Trainer(Translation(networks[0], batches, settings), settings, 0)
    stacks = (Stack(network, "source") for network in networks)
    return Trainer(
        Adapter(
            *stacks, {"text": batches, "parent": batches}, Adaptation(objectives=["gan", "dae", "mlm"], turn=1), 1, 0
        ),
        settings,
        0,
    )


def assert_like_the_reference(loss_of, network, coarse, tolerance):
    plain = toy.random_network(50, torch.float64)
    expected = plain.loss(toy.packed(IDS[:9]), toy.packed(IDS[9:18]), 0.1)
    loss = loss_of(*(pack(*flatten(ids), network.device, coarse) for ids in (IDS[:9], IDS[9:18])), 0.1)
    torch.autograd.backward([loss, expected])
    assert loss.item() == pytest.approx(expected.item(), rel=tolerance / 10)
    for ours, theirs in zip(network.parameters(), plain.parameters(), strict=True):
        assert (ours.grad.cpu() - theirs.grad).norm() <= tolerance * theirs.grad.norm() + 1e-6


@pytest.mark.parametrize("kind", ["train", "adapt"])
@pytest.mark.parametrize("optimizer", ["muon", "adamw"])
def test_a_step_stays_on_its_device_and_never_reads_it(kind, optimizer, monkeypatch):
    """Tensors on the meta device have no values, so any wait for one raises, as does mixing devices."""
    monkeypatch.setattr(sys.modules["torch.optim.adam"], "_device_dtype_check_for_fused", lambda *args, **options: None)
    stepping = trainer(kind, torch.device("meta"), optimizer=optimizer)
    for _ in range(3):
        stepping.step()
    assert stepping.progress.step == 3


def test_the_loss_compiles_as_one_graph_over_coarse_shapes():
    network = toy.random_network(50)
    assert_like_the_reference(torch.compile(network.loss, fullgraph=True, backend="aot_eager"), network, True, 1e-4)


def test_coarse_shapes_are_few():
    batches = Batches([Sentences.of(toy.random_ids(9000, 50, longest=60))], [np.arange(9000)], 2048, 0, CUDA)
    texts = [pack(*batches.arrays(step)[0], toy.CPU, True) for step in range(2 * batches.per_epoch)]
    assert len({(len(text.tokens), *text.grid.shape) for text in texts}) < 0.15 * len(texts)


@pytest.mark.gpu
@pytest.mark.parametrize(("precision", "tolerance"), [(torch.float32, 1e-3), (torch.bfloat16, 0.1)])
@pytest.mark.parametrize("compiled", [False, True])
def test_loss_and_gradients_on_a_gpu(precision, tolerance, compiled):
    network = toy.random_network(50, precision).to(CUDA)
    loss_of = torch.compile(network.loss, dynamic=True, mode="reduce-overhead") if compiled else network.loss
    assert_like_the_reference(loss_of, network, compiled, tolerance)


@pytest.mark.gpu
@pytest.mark.parametrize("kind", ["train", "adapt"])
@pytest.mark.parametrize("optimizer", ["muon", "adamw"])
def test_a_step_on_a_gpu_never_waits_for_it(kind, optimizer):
    stepping = trainer(kind, CUDA, optimizer=optimizer)
    torch.cuda.set_sync_debug_mode("error")
    try:
        for _ in range(3):
            stepping.step()
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert np.isfinite(stepping.run(dict).curve[-1]["train_loss"])


@pytest.mark.gpu
@pytest.mark.parametrize("compiled", [False, True])
def test_training_on_a_gpu_learns_as_on_a_cpu(compiled):
    runs = trainer("train", CUDA, compile=compiled), trainer("train", toy.CPU)
    on_gpu, on_cpu = (each.run(dict).curve[-1]["train_loss"] for each in runs)
    assert on_gpu == pytest.approx(on_cpu, rel=0.15)


@pytest.mark.gpu
def test_search_on_a_gpu_agrees_with_a_cpu(parent):
    sources, network = (
        parent.source.encode(toy.parallel(100, "es", seed=4)[0]),
        Transformer(parent.shape, parent.weights),
    )
    assert search_all(network.for_search(CUDA), sources, 0, Decoding()) == search_all(network, sources, 0, Decoding())
