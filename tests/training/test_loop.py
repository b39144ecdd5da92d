import numpy as np
import pytest
import torch
import toy

from graftmt.errors import UserError
from graftmt.evaluation.validation import Validation
from graftmt.model.device import choose_precision
from graftmt.model.transformer import Transformer
from graftmt.training import checkpoint, loop
from graftmt.training.batches import Batches
from graftmt.training.settings import Training
from graftmt.training.tokens import Sentences
from graftmt.training.translation import Translation

TEXT = Sentences.of(toy.random_ids(100, 50))


class Faulty(Translation):
    """Calls `fault(step, loss)` on each loss."""

    def loss(self, step):
        return self.fault(step, super().loss(step))


def train(resume=None, fault=lambda step, loss: loss, scores=None, precision=torch.float32, **options):
    settings = Training(
        **{"steps": 20, "warmup": 3, "cooldown": 0.4, "validate_every": 1, "checkpoint_seconds": 0} | options
    )
    network = toy.random_network(50, precision)
    network.dropout, network.word_dropout = 0.2, 0.1
    objective = Faulty(network, Batches([TEXT, TEXT], [np.arange(100)], 150, 0, toy.CPU), settings)
    objective.fault = fault
    trainer = loop.Trainer(objective, settings, 5, resume)
    progress = trainer.run(lambda: {"score": (scores or range(999))[trainer.progress.step]})
    return network.weights(), progress


def interrupt_at(number):
    def fault(step, loss):
        if step == number:
            raise KeyboardInterrupt
        return loss

    return fault


@pytest.mark.parametrize(("optimizer", "precision"), [("muon", torch.bfloat16), ("adamw", torch.float32)])
@pytest.mark.parametrize("scores", [None, [0, 1, 2, 3, 4, 9, *[1] * 20]], ids=["rising", "plateau"])
def test_seven_steps_and_thirteen_equal_twenty(tmp_path, optimizer, precision, scores):
    options = {"optimizer": optimizer, "precision": precision, "scores": scores}
    unbroken, expected = train(**options)
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path / "state", interrupt_at(7), **options)
    steps = []
    resumed, progress = train(tmp_path / "state", lambda step, loss: steps.append(step) or loss, **options)
    np.testing.assert_equal(resumed, unbroken)
    assert steps == list(range(7, 15 if scores else 20))
    assert [point["train_loss"] for point in progress.curve] == [point["train_loss"] for point in expected.curve]


def test_the_best_weights_on_dev_are_kept(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path / "state", interrupt_at(5))
    weights, progress = train(scores=[0, 1, 2, 3, 4, 9, *[1] * 20])
    assert progress.best_step == 5
    np.testing.assert_equal(
        weights, {k: v.numpy() for k, v in checkpoint.load(tmp_path / "state")[1]["weights"].items()}
    )


@pytest.mark.parametrize("optimizer", ["muon", "adamw"])
def test_one_bad_batch_is_survived_and_many_stop_with_the_last_good_state(tmp_path, optimizer):
    weights, _ = train(fault=lambda step, loss: loss * (torch.inf if step == 4 else 1), optimizer=optimizer)
    assert all(np.isfinite(array).all() for array in weights.values())
    with pytest.raises(UserError, match="not been finite for 10 steps"):
        train(tmp_path / "state", lambda step, loss: loss * (torch.nan if step >= 4 else 1), optimizer=optimizer)
    assert checkpoint.load(tmp_path / "state")[0].step == 4


@pytest.mark.parametrize("damage", [lambda data: data[:-9], lambda data: data[:-9] + b"bit flips"])
def test_a_damaged_checkpoint_is_named(tmp_path, damage):
    train(tmp_path / "state", steps=2)
    (tmp_path / "state").write_bytes(damage((tmp_path / "state").read_bytes()))
    with pytest.raises(UserError, match="state is damaged"):
        train(tmp_path / "state")


def test_word_dropout_leaves_only_the_position_and_only_in_training():
    network, tokens = toy.random_network(50), torch.arange(4000) % 50
    network.word_dropout = 0.25
    torch.manual_seed(0)
    for training, share in ((True, 0.25), (False, 0)):
        rows = network.train(training).embed(network.source_table, tokens, tokens)
        assert (rows == network.sinusoids[tokens]).all(1).float().mean().item() == pytest.approx(share, abs=0.02)


def test_half_precision_is_only_ever_bf16(monkeypatch):
    for native, expected in ((True, torch.bfloat16), (False, torch.float32)):
        monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda native=native: native)
        assert choose_precision(toy.CPU) == expected


def test_the_toy_task_is_learnt(parent):
    network, dev = Transformer(parent.shape, parent.weights), toy.parallel(70, "es", "en", seed=9)
    assert Validation(network, parent, *dev, Training())()["dev_bleu"] > 90
    assert 0 < Validation(network, parent, *dev, Training(select="loss"))()["dev_loss"] < 0.5
