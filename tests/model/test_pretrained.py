"""Loading a checkpoint that transformers wrote in the layout of OPUS-MT."""

import json
import shutil
from pathlib import Path

import pytest
import torch
import toy
from opus_mt import write_opus_mt

from graftmt.decoding.engines import ctranslate2_engine
from graftmt.decoding.settings import Decoding
from graftmt.errors import UserError
from graftmt.jobs.running import run_task
from graftmt.model.folder import Model
from graftmt.model.transformer import Transformer
from graftmt.study.origins import model_origin

SOURCES, TARGETS = toy.parallel(12, "es", "en", seed=3)
SOURCES[0] += " ¿ñ🦅 " + toy.lexicon("en")[0]


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("marian") / "checkpoint"
    return folder, *write_opus_mt(folder, "es", "en")


def load(location):
    job, langs, _ = model_origin(str(location))
    for each in (*job.inputs, job):
        run_task(json.loads(each.task()))
    assert langs == ("es", "en")
    return Model.load(Path(job.path))


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_equal_tokens_logits_and_translations(written):
    folder, theirs, tokenizer = written
    model, batch = load(folder), tokenizer(SOURCES, text_target=TARGETS)
    sources, targets = model.source.encode(SOURCES), model.target.encode(TARGETS)
    assert (sources, targets) == (batch["input_ids"], batch["labels"])

    network, translations = (
        Transformer(model.shape, model.weights),
        ctranslate2_engine(model, Decoding(beam=1), "float32")(sources),
    )
    for source, target, ours in zip(sources, targets, translations, strict=True):
        expected = theirs(input_ids=torch.tensor([source]), labels=torch.tensor([target])).logits[0, :, :-1]
        logits = network.logits(network(toy.packed([source]), toy.packed([target])))[: len(target)]
        torch.testing.assert_close(logits, expected, atol=1e-4, rtol=1e-4)
        limits = {"min_new_tokens": 1, "max_new_tokens": 2 * len(source) + 12, "forced_eos_token_id": None}
        (output,) = theirs.generate(torch.tensor([source]), bad_words_ids=[[tokenizer.pad_token_id]], **limits)
        assert ours == [token for token in output[1:].tolist() if token]
        known = [token for token in ours if token != tokenizer.unk_token_id]
        assert model.target.decode([known]) == [" ".join(tokenizer.decode(known).split())]


def test_by_hub_name_with_half_precision_pickled_weights(written, tmp_path, monkeypatch):
    folder = shutil.copytree(written[0], tmp_path / "mirror/huggingface.co/Helsinki-NLP/opus-mt-es-en/resolve/main")
    (folder / "model.safetensors").unlink()
    torch.save({name: tensor.half() for name, tensor in written[1].state_dict().items()}, folder / "pytorch_model.bin")
    monkeypatch.setenv("GRAFTMT_MIRROR", str(tmp_path / "mirror"))
    torch.testing.assert_close(load("Helsinki-NLP/opus-mt-es-en").weights, load(written[0]).weights, atol=2e-3, rtol=0)


class Trap:
    def __reduce__(self):
        return Path.touch, (Path("sprung"),)


def test_a_pickle_runs_no_code(written, tmp_path):
    folder = shutil.copytree(written[0], tmp_path / "copy")
    (folder / "model.safetensors").unlink()
    torch.save({"model.shared.weight": Trap()}, folder / "pytorch_model.bin")
    with pytest.raises(UserError, match="not a Marian checkpoint that graftmt can use"):
        load(folder)
    assert not Path("sprung").exists()


def test_a_drifted_pad_row_is_refused(tmp_path):
    network, _ = write_opus_mt(tmp_path / "tuned", "es", "en")
    network.model.shared.weight.data[-1] = 0.1
    network.save_pretrained(tmp_path / "tuned")
    with pytest.raises(UserError, match="a <pad> row of zeros"):
        load(tmp_path / "tuned")


def test_a_mistyped_path_is_not_sent_to_the_hub():
    with pytest.raises(UserError, match="is not a model folder"):
        model_origin("results/parnet")
