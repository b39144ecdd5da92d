import pytest
import torch
import toy
from torch.nn.utils.rnn import pad_sequence
from transformers import MarianConfig, MarianMTModel

from graftmt.model.marian import to_marian


@pytest.mark.parametrize("activation", ["relu", "swish"])
@pytest.mark.parametrize("source_size", [None, 40, 90])
def test_logits_match_transformers(activation, source_size):
    shape = toy.SHAPE.model_copy(update={"activation": activation})
    ours = toy.random_network(60, shape=shape, source_size=source_size)
    config, tensors = to_marian(shape, ours.weights())
    theirs = MarianMTModel(MarianConfig(**config)).eval()
    missing, unexpected = theirs.load_state_dict({k: torch.from_numpy(v) for k, v in tensors.items()}, strict=False)
    assert not unexpected
    assert all("embed" in name or "lm_head" in name for name in missing)

    sources, targets = toy.random_ids(6, source_size or 60, 30, seed=1), toy.random_ids(6, 60, 30, seed=2)
    inputs, labels = (pad_sequence(list(map(torch.tensor, side)), True, -100) for side in (sources, targets))
    expected = theirs(input_ids=(inputs + (inputs >= 60)).clamp(0), attention_mask=inputs >= 0, labels=labels)
    source, target = toy.packed(sources), toy.packed(targets)
    logits = ours.logits(ours(source, target))[target.tokens >= 0]
    torch.testing.assert_close(logits, expected.logits[labels >= 0][:, :60], atol=1e-4, rtol=1e-4)
    torch.testing.assert_close(ours.loss(source, target), expected.loss)
