"""Train a model to translate, on a mixture of corpora."""

from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from graftmt.corpus.reading import pair_files, read_columns
from graftmt.errors import UserError
from graftmt.evaluation.validation import Validation
from graftmt.jobs.fitting import Column, finished, load_network, load_text, watching
from graftmt.jobs.records import read_record
from graftmt.model.folder import SIDES, Model
from graftmt.section import Section
from graftmt.text.sentences import split_sentences
from graftmt.training import team
from graftmt.training.batches import Batches
from graftmt.training.loop import Trainer
from graftmt.training.settings import Training
from graftmt.training.sizing import with_length
from graftmt.training.translation import Translation
from graftmt.transfer.consistency import consistent_loss


class Teacher(Section):
    """ConsistTL's frozen parent, the child's sentences in its language, and the weight of their divergence."""

    model: Path
    retold: Path
    weight: float


def run(
    output: Path, model: Path, corpora: list[Path], weights: list[float], settings: Training, shared: bool,
    seed: int, study_seed: int, workspace: Path, curve: Path, sized_as: str | None = None,
    teacher: Teacher | None = None,
) -> None:  # fmt: skip
    """`shared` says that no child's text has reached this stage, so that its cost is the parent's.

    With `sized_as`, a phase, the amount of text decides the length.
    """
    start = Model.load(model)
    used, shares = zip(*_mixture(corpora, weights), strict=True)
    columns = [[Column(corpus, side, start.vocabulary(side)) for corpus in used] for side in SIDES]
    start = replace(start, source=columns[0][-1].words, target=columns[1][-1].words)
    network, loss = load_network(start, settings), None
    if teacher:
        parent = Model.load(teacher.model)
        columns.insert(1, [Column(teacher.retold, "source", parent.source)])
        loss = partial(consistent_loss, network, load_network(parent, settings).eval(), teacher.weight)
        if parent.target.fingerprint != start.target.fingerprint:
            raise UserError("consistency needs the parent's target vocabulary: graft only the source")
    text = load_text(columns, settings, workspace / f"text-{team.rank()}")
    if sized_as:
        settings = with_length(settings, sized_as, [int(text.sides[-1].lengths[rows].sum()) for rows in text.corpora])
    batches = Batches(text.sides, text.corpora, settings.batch_tokens, seed, network.device, shares)
    objective = Translation(network, batches, settings, start.source.pieces, loss)
    trainer = Trainer(objective, settings, seed, workspace / "checkpoint.safetensors")
    sources, targets = read_columns(*pair_files(corpora[-1], "dev"))
    validation = Validation(network, start, sources, targets, settings)
    # Fine-tuning that only harms must leave the model as it was.
    trained = bool(start.history) and start.history[-1]["stage"] == "train"
    with watching(curve) as watch:
        progress = trainer.run(validation, trained, watch)
    if team.rank():
        return
    if teacher:
        start = replace(start, history=[*start.history, *read_record(teacher.retold)["stages"]])
    facts = {"stage": "train", "shared": shared, "study_seed": study_seed, "too_long": text.skipped}
    sample = islice(columns[0][-1].lines(), 20_000)
    usual = {
        "tokens": max(32, int(text.sides[0].lengths[text.corpora[-1]].max())),
        "sentences": int(np.percentile([len(split_sentences(line)) for line in sample], 95)),
    }
    replace(finished(start, network, corpora, settings, progress, **facts), usual=usual).save(output)


def _mixture(corpora: list[Path], weights: list[float]) -> list[tuple[Path, float]]:
    """The corpora that have text, with their weights. Synthetic text is not worth repeating, and may be scarce."""
    records = list(map(read_record, corpora))
    largest = max(record["pairs"] for record in records)
    if not largest:
        raise UserError("no synthetic pair could be made: train on [synthetic, child]")
    return [
        (corpus, weight * record["pairs"] / largest if record.get("synthetic") else weight)
        for corpus, weight, record in zip(corpora, weights, records, strict=True)
        if record["pairs"]
    ]
