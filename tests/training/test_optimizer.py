import pytest
import torch
import toy

from graftmt.training.muon import Muon, orthogonalize
from graftmt.training.optimizer import Optimizer
from graftmt.training.schedule import Progress
from graftmt.training.settings import Training


@pytest.mark.parametrize("shape", [(64, 256), (256, 64)])
@pytest.mark.parametrize("precision", [torch.float32, torch.bfloat16])
@pytest.mark.parametrize("scale", [1e-8, 1e3])
def test_singular_values_come_near_one(shape, precision, scale):
    torch.manual_seed(0)
    u, _, v = torch.linalg.svd(torch.randn(3, *shape), full_matrices=False)
    result = orthogonalize(((u * torch.logspace(0, -1.2, 64)) @ v * scale).to(precision)).float()
    values = (u.mT @ result @ v.mT).diagonal(dim1=1, dim2=2)
    assert 0.5 < values.min() < values.max() < 1.5
    assert not orthogonalize(torch.zeros(1, *shape, dtype=precision)).any()


def test_muon_moves_as_torchs_does():
    torch.manual_seed(0)
    start = torch.randn(48, 96)
    ours, theirs = (start.clone().requires_grad_() for _ in range(2))
    mine = Muon([ours], 0.1, torch.float32)
    reference = torch.optim.Muon([theirs], lr=0.01, adjust_lr_fn="match_rms_adamw")
    for _ in range(10):
        ours.grad = torch.randn(48, 96)
        theirs.grad = ours.grad.clone()
        mine.step(0.01)
        reference.step()
    moves = [(weight - start).flatten() for weight in (ours, theirs)]
    assert torch.cosine_similarity(*moves, 0) > 0.96
    assert (moves[0].norm() / moves[1].norm()).item() == pytest.approx(1, abs=0.2)


def test_adamw_with_clipping_equals_the_plain_recipe():
    text, ours, theirs = toy.packed(toy.random_ids(8, 50)), toy.random_network(50), toy.random_network(50)
    mine = Optimizer(ours, Training(optimizer="adamw", clip_norm=0.5, weight_decay=0), torch.float32)
    reference = torch.optim.AdamW(theirs.parameters(), 1e-3, (0.9, 0.98), weight_decay=0)
    for scale in (1, 0.01, 30):
        for network in (ours, theirs):
            (scale * network.loss(text, text)).backward()
        mine.step(1e-3)
        torch.nn.utils.clip_grad_norm_(theirs.parameters(), 0.5)
        reference.step()
        reference.zero_grad()
    torch.testing.assert_close(ours.state_dict(), theirs.state_dict(), atol=1e-4, rtol=0)


def rates(scores=(), **options):
    settings = Training(learning_rate=1, **options)
    progress, result, scores = Progress.start(settings, steps_per_epoch=5), [], iter(scores)
    while progress.step < progress.end:
        result.append(progress.rate(settings))
        progress.step += 1
        if (score := next(scores, None)) is not None:
            progress.record(score, settings)
    return result


def test_schedules_worked_by_hand():
    assert rates(epochs=2, warmup=2, cooldown=0.4) == pytest.approx([0.5, 1, 1, 1, 1, 1, 0.8, 0.6, 0.4, 0.2])
    assert rates(steps=4, warmup=1, cooldown=0, decay="inverse-sqrt") == pytest.approx([1, 0.5**0.5, 3**-0.5, 0.5])


def test_a_plateau_starts_the_cooldown_or_stops():
    scores = [1, 3, 2, 3, 9, 9, 9]
    assert rates(scores, warmup=0, patience=2, cooldown=0.5) == pytest.approx([1, 1, 1, 1, 0.8, 0.6, 0.4, 0.2])
    assert rates(scores, warmup=0, patience=2, cooldown=0) == [1, 1, 1, 1]
