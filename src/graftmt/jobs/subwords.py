"""Learn one vocabulary on a mixture of corpora, each oversampled to the largest (HTL, Algorithm 1, line 16)."""

import logging
import math
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from graftmt.corpus.reading import pair_files, read_lines
from graftmt.jobs.records import read_record
from graftmt.model.folder import SIDES
from graftmt.text.subwords import Side, Subwords, Vocabulary, flatten, learn, supported
from graftmt.text.words import TextRules

SAMPLE = 500_000  # the most lines read from one side of one corpus
log = logging.getLogger(__name__)


def run(output: Path, corpora: list[Path], sides: list[Side], rules: TextRules, settings: Subwords) -> None:
    side_rules = {"source": rules, "target": rules.model_copy(update={"romanize": False})}
    texts = {side: [_sample(corpus, side, side_rules[side]) for corpus in corpora] for side in sides}
    largest = max(len(lines) for lines in texts[sides[0]])
    everything = [lines for side in sides for lines in texts[side]]
    model = learn([(lines, largest / len(lines)) for lines in everything], supported(everything, settings))
    for side in sides:
        words = Vocabulary.of(model, read_record(corpora[-1])["langs"][SIDES.index(side)], side_rules[side])
        counts = np.zeros(len(words))
        for lines in texts[side]:
            counts += np.bincount(flatten(words.cut(lines))[0], minlength=len(words)) * largest / len(lines)
        replace(words, counts=counts.round().astype(int).tolist()).save(output, side)
    log.info("%s pieces, of at most %s", f"{len(words):,}", f"{settings.size:,}")


def _sample(corpus: Path, side: Side, rules: TextRules) -> list[str]:
    record, index = read_record(corpus), SIDES.index(side)
    lines = islice(read_lines(pair_files(corpus, "train")[index]), 0, None, math.ceil(record["pairs"] / SAMPLE))
    return rules.apply(list(lines), record["langs"][index])
