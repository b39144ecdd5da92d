"""Adapt the first layers of a grafted model to the child's language."""

from pathlib import Path

from graftmt.corpus.reading import pair_files, read_lines
from graftmt.errors import UserError
from graftmt.jobs.fitting import finished, load_network, load_text
from graftmt.model.folder import SIDES, Model
from graftmt.model.packing import pack_lists
from graftmt.text.subwords import UNKNOWN, Side
from graftmt.training.batches import Batches
from graftmt.training.loop import Trainer
from graftmt.training.settings import Training
from graftmt.transfer.adaptation import Adapter, Stack
from graftmt.transfer.settings import Adaptation

_DEV_SENTENCES = 300


def run(
    output: Path, model: Path, parent: Path, side: Side, corpora: list[Path], adaptation: Adaptation,
    settings: Training, seed: int, study_seed: int, workspace: Path,
) -> None:  # fmt: skip
    """`corpora` are the child's and, for the adversarial objective, the parent's."""
    models = Model.load(model), Model.load(parent)
    stacks = [Stack(load_network(each, settings), side) for each in models]
    if adaptation.layers > len(stacks[0].layers):
        raise UserError(f"adaptation.layers is {adaptation.layers}, but the {side} side has {len(stacks[0].layers)}")
    device, batches, dev = stacks[0].network.device, [], []
    for each, corpus in zip(models, corpora, strict=False):
        text = load_text(each, [corpus], [side], settings, workspace)
        batches.append(Batches(text.sides, text.corpora, settings.batch_tokens, seed, device))
        lines = list(read_lines(pair_files(corpus, "dev")[SIDES.index(side)]))[:_DEV_SENTENCES]
        dev.append(pack_lists([ids[: settings.max_tokens] for ids in each.vocabulary(side).encode(lines)], device))
    adapter = Adapter(stacks[0], stacks[1], batches, adaptation, models[0].vocabulary(side).ids[UNKNOWN], seed)
    trainer = Trainer(adapter, settings, seed, workspace / "checkpoint.safetensors")
    progress = trainer.run(lambda: adapter.measure(*dev), validate_first=True)
    facts = {"stage": "adapt", "adaptation": adaptation.model_dump(), "study_seed": study_seed}
    finished(models[0], stacks[0].network, corpora, settings, progress, **facts).save(output)
