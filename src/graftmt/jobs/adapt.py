"""Train chosen layers on text in one language: BATL's adaptation, denoising, or language-model pre-training."""

from dataclasses import replace
from itertools import islice
from pathlib import Path

from graftmt.errors import UserError
from graftmt.jobs.fitting import Column, finished, load_network, load_text, watching
from graftmt.model.architecture import MAX_POSITIONS
from graftmt.model.folder import SIDES, Model
from graftmt.model.packing import pack_lists
from graftmt.text.subwords import UNKNOWN, Side
from graftmt.training.batches import Batches
from graftmt.training.loop import Trainer
from graftmt.training.settings import Training
from graftmt.transfer.adaptation import Adapter, Stack
from graftmt.transfer.grafting import mirror_encoder
from graftmt.transfer.settings import Adaptation

_DEV_SENTENCES = 300


def run(
    output: Path, model: Path, side: Side, corpus: Path, columns: list[Side], mirror: bool, adaptation: Adaptation,
    settings: Training, shared: bool, seed: int, study_seed: int, workspace: Path, curve: Path,
    parent: Path | None = None, parent_corpus: Path | None = None,
) -> None:  # fmt: skip
    """The layers and table of `side` read the `columns` of `corpus`. The adversarial objective needs the parent."""
    start = Model.load(model)
    stack, words = Stack(load_network(start, settings), side), start.vocabulary(side)
    if adaptation.layers != "all" and adaptation.layers > len(stack.layers):
        raise UserError(f"adaptation.layers is {adaptation.layers}, but the {side} side has {len(stack.layers)}")
    texts, original = {"text": [Column(corpus, column, words) for column in columns]}, None
    if parent and parent_corpus:
        parent_model = Model.load(parent)
        original = Stack(load_network(parent_model, settings), side)
        texts["parent"] = [Column(parent_corpus, side, parent_model.vocabulary(side))]
    device, batches, dev = stack.network.device, {}, []
    for name, own in texts.items():
        text = load_text([own], settings, workspace / name)
        batches[name] = Batches(text.sides, text.corpora, settings.batch_tokens, seed, device)
        encoded = (column.words.encode(list(islice(column.lines("dev"), _DEV_SENTENCES))) for column in own)
        dev.append(pack_lists([ids[: settings.max_tokens] for each in encoded for ids in each], device))
    if "tlm" in adaptation.objectives:
        halved = settings.model_copy(update={"max_tokens": min(settings.max_tokens, MAX_POSITIONS // 2)})
        text = load_text([[Column(corpus, column, words)] for column in SIDES], halved, workspace / "pairs")
        batches["pairs"] = Batches(
            [text.sides[0].joined(text.sides[1])], text.corpora, settings.batch_tokens, seed, device
        )
    adapter = Adapter(stack, original, batches, adaptation, words.ids[UNKNOWN], seed)
    trainer = Trainer(adapter, settings, seed, workspace / "checkpoint.safetensors")
    with watching(curve) as watch:
        progress = trainer.run(lambda: adapter.measure(*dev), validate_first=True, watch=watch)
    facts = {"stage": "adapt", "adaptation": adaptation.model_dump(), "shared": shared, "study_seed": study_seed}
    adapted = finished(start, stack.network, list(filter(None, [corpus, parent_corpus])), settings, progress, **facts)
    (replace(adapted, weights=mirror_encoder(adapted.weights)) if mirror else adapted).save(output)
