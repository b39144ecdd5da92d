"""Train a model to translate, on a mixture of corpora."""

from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from graftmt.corpus.reading import pair_files, read_columns
from graftmt.evaluation.validation import Validation
from graftmt.jobs.fitting import Column, finished, load_network, load_text, watching
from graftmt.model.folder import SIDES, Model
from graftmt.text.sentences import split_sentences
from graftmt.training import team
from graftmt.training.batches import Batches
from graftmt.training.loop import Trainer
from graftmt.training.settings import Training
from graftmt.training.sizing import with_length
from graftmt.training.translation import Translation


def run(
    output: Path, model: Path, corpora: list[Path], weights: list[float], settings: Training, shared: bool,
    seed: int, study_seed: int, workspace: Path, curve: Path, sized_as: str | None = None,
) -> None:  # fmt: skip
    """`shared` says that no child's text has reached this stage, so that its cost is the parent's.

    With `sized_as`, a phase, the amount of text decides the length.
    """
    start = Model.load(model)
    columns = [[Column(corpus, side, start.vocabulary(side)) for corpus in corpora] for side in SIDES]
    start = replace(start, source=columns[0][-1].words, target=columns[1][-1].words)
    network, text = load_network(start, settings), load_text(columns, settings, workspace / f"text-{team.rank()}")
    if sized_as:
        settings = with_length(settings, sized_as, [int(text.sides[1].lengths[rows].sum()) for rows in text.corpora])
    batches = Batches(text.sides, text.corpora, settings.batch_tokens, seed, network.device, weights)
    trainer = Trainer(
        Translation(network, batches, settings, start.source.pieces),
        settings,
        seed,
        workspace / "checkpoint.safetensors",
    )
    sources, targets = read_columns(*pair_files(corpora[-1], "dev"))
    validation = Validation(network, start, sources, targets, settings)
    # Fine-tuning that only harms must leave the model as it was.
    trained = bool(start.history) and start.history[-1]["stage"] == "train"
    with watching(curve) as watch:
        progress = trainer.run(validation, trained, watch)
    if team.rank():
        return
    facts = {"stage": "train", "shared": shared, "study_seed": study_seed, "too_long": text.skipped}
    sample = islice(columns[0][-1].lines(), 20_000)
    usual = {
        "tokens": max(32, int(text.sides[0].lengths[text.corpora[-1]].max())),
        "sentences": int(np.percentile([len(split_sentences(line)) for line in sample], 95)),
    }
    replace(finished(start, network, corpora, settings, progress, **facts), usual=usual).save(output)
