"""What the `train` and `adapt` jobs share: loading text and a network, and recording the outcome."""

import logging
import shutil
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from tensorboard.summary import Writer

from graftmt.corpus.reading import chunked, pair_files, read_lines
from graftmt.errors import UserError
from graftmt.jobs.records import read_record
from graftmt.model.device import choose_device, choose_precision
from graftmt.model.folder import SIDES, Model
from graftmt.model.transformer import Transformer
from graftmt.text.subwords import Side, Vocabulary
from graftmt.training import team
from graftmt.training.loop import Watch
from graftmt.training.schedule import Progress
from graftmt.training.settings import Training
from graftmt.training.tokens import Sentences, encode_to_disk

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Column:
    """One side of one corpus, and the vocabulary that reads it."""

    corpus: Path
    side: Side
    vocabulary: Vocabulary

    @property
    def words(self) -> Vocabulary:
        return self.vocabulary.speaking(read_record(self.corpus)["langs"][SIDES.index(self.side)])

    def lines(self, split: str = "train") -> Iterator[str]:
        return read_lines(pair_files(self.corpus, split)[SIDES.index(self.side)])


@dataclass(frozen=True)
class Text:
    """Training text: the sentences of each side, and the rows of each corpus that are short enough."""

    sides: list[Sentences]
    corpora: list[np.ndarray]
    skipped: int


def load_text(sides: Sequence[Sequence[Column]], settings: Training, stem: Path) -> Text:
    """Each side is one column of each corpus. Tokens go to files whose names start with `stem`."""
    encoded = []
    for number, columns in enumerate(sides):
        texts = ((column.words, chunked(column.lines())) for column in columns)
        sentences, sizes = encode_to_disk(texts, stem.with_suffix(f".{number}.tokens"))
        encoded.append(sentences)
    usable = np.all([sentences.lengths <= settings.max_tokens for sentences in encoded], 0)
    rows = [own[usable[own]] for own in np.split(np.arange(len(usable)), np.cumsum(sizes)[:-1])]
    if not all(map(len, rows)):
        raise UserError(f"every pair of a corpus is over training.max_tokens, {settings.max_tokens}: raise it")
    if skipped := int((~usable).sum()):
        log.info("skipping %s pairs of over %d tokens", f"{skipped:,}", settings.max_tokens)
    return Text(encoded, rows, skipped)


def load_network(model: Model, settings: Training) -> Transformer:
    device = choose_device()
    network = Transformer(model.shape, model.weights, choose_precision(device, settings.precision)).to(device)
    network.dropout, network.word_dropout = settings.dropout, settings.word_dropout or 0
    return network


@contextmanager
def watching(folder: Path) -> Iterator[Watch]:
    """Write a learning curve for TensorBoard as it grows, in place of an earlier attempt's."""
    if team.rank():
        yield lambda point: None
        return
    shutil.rmtree(folder, ignore_errors=True)
    with closing(Writer(str(folder))) as writer:

        def watch(point: dict[str, float]) -> None:
            for name in point.keys() - {"step"}:
                writer.add_scalar(name, point[name], int(point["step"]))
            writer.flush()

        yield watch


def finished(
    model: Model, network: Transformer, corpora: Sequence[Path], settings: Training, progress: Progress, **facts: Any
) -> Model:
    """The model with its new weights, and with this stage in its history."""
    records = [read_record(corpus) for corpus in corpora]
    record = facts | {
        "corpora": records,
        "settings": settings.model_dump(),
        "device": f"{network.device.type}, {str(network.precision).removeprefix('torch.')}",
        "steps": progress.step,
        "best_step": progress.best_step,
        "best_score": None if progress.best_step is None else progress.best_score,
        "seconds": progress.seconds + sum(each.get("seconds", 0) for each in records),  # synthetic text has a cost
        "curve": progress.curve,
    }
    seen = [*model.seen, *(sketch for corpus in corpora for sketch in corpus.glob("*.npy"))]
    return replace(model, weights=network.weights(), history=[*model.history, record], seen=seen, shortlist={})
