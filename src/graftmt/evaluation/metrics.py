"""BLEU and chrF from sacreBLEU, with the tokeniser that the target language needs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from itertools import chain

import numpy as np
from numpy import ndarray
from sacrebleu.metrics import BLEU, CHRF

from graftmt.errors import UserError
from graftmt.evaluation.ngrams import MAX_SENTENCES, Ngrams
from graftmt.text.characters import code_points
from graftmt.text.languages import bleu_tokenizer, is_chinese
from graftmt.text.subwords import flatten
from graftmt.text.words import Segmenter, into_words


@dataclass(frozen=True)
class Scores:
    bleu: float
    chrf: float
    length_ratio: float
    statistics: ndarray  # [sentences, 10]: BLEU's two lengths, matching n-grams and all n-grams


class Scorer:
    """Scores any number of systems against one reference. Tokenisers, formulas and signatures are sacreBLEU's."""

    def __init__(self, references: Sequence[str], lang: str, lowercase: bool = False) -> None:
        if len(references) > MAX_SENTENCES:
            raise UserError(f"{len(references):,} references are over the limit of {MAX_SENTENCES:,}: score a sample")
        self._lowercase, self._spaced = lowercase, bleu_tokenizer(lang) == "13a"
        self._bleu = BLEU(lowercase, tokenize=bleu_tokenizer(lang), references=[[""]])
        self._chrf = CHRF(lowercase=lowercase, references=[[""]])
        self._ids: dict[str, int] = {}
        self._tokenize = cache(self._token_ids)
        self._words, self._characters = self._word_ngrams(references), self._character_ngrams(references)

    @property
    def signatures(self) -> dict[str, str]:
        return {"bleu_signature": str(self._bleu.get_signature()), "chrf_signature": str(self._chrf.get_signature())}

    def bleu_statistics(self, hypotheses: Sequence[str]) -> ndarray:
        words = self._word_ngrams(hypotheses)
        return np.hstack([words.totals[:, :1], self._words.totals[:, :1], words.matches(self._words), words.totals])

    def score(self, hypotheses: Sequence[str]) -> Scores:
        statistics, ours, theirs = (
            self.bleu_statistics(hypotheses),
            self._character_ngrams(hypotheses),
            self._characters,
        )
        bleu = self._bleu._compute_score_from_stats(statistics.sum(0).tolist())
        counts = np.stack([ours.totals * (theirs.totals > 0), theirs.totals, ours.matches(theirs)], 2)
        chrf = self._chrf._compute_score_from_stats(counts.sum(0).ravel().tolist())
        return Scores(bleu.score, chrf.score, bleu.ratio, statistics)

    def _token_ids(self, text: str) -> list[int]:
        return [self._ids.setdefault(token, len(self._ids)) for token in self._bleu.tokenizer(text).split()]

    def _word_ngrams(self, lines: Sequence[str]) -> Ngrams:
        texts = map(str.lower, lines) if self._lowercase else lines
        # 13a never looks past a space, so each distinct word need be tokenised only once.
        parts = (text.split() if self._spaced else [text.rstrip()] for text in texts)
        return Ngrams(*flatten([list(chain.from_iterable(map(self._tokenize, each))) for each in parts]), 4)

    def _character_ngrams(self, lines: Sequence[str]) -> Ngrams:
        texts = ["".join((line.lower() if self._lowercase else line).split()) for line in lines]
        return Ngrams(code_points("".join(texts)), np.array(list(map(len, texts))), CHRF.CHAR_ORDER)


def word_bleu(
    hypotheses: Sequence[str], references: Sequence[str], lang: str, segmenter: Segmenter
) -> tuple[float, str]:
    """HTL's measure, `multi-bleu.perl -lc` on words, and its signature. Segmenters disagree, so it names one."""
    metric = BLEU(lowercase=True, tokenize="none", smooth_method="none", force=True)
    ours, theirs = ([into_words(line, lang, segmenter) for line in lines] for lines in (hypotheses, references))
    score, tool = metric.corpus_score(ours, [theirs]).score, segmenter if is_chinese(lang) else "sacremoses"
    return score, f"{metric.get_signature()}|words:{tool}-{version(tool)}"


def bleu_of(totals: ndarray) -> ndarray:
    """sacreBLEU's formula, with its default smoothing, for many rows of summed statistics at once."""
    totals = totals.astype(np.float64)
    length, reference, matched, counted = totals[..., 0], totals[..., 1], totals[..., 2:6], totals[..., 6:]
    smoothed = np.where(matched > 0, matched, 0.5 ** np.cumsum(matched == 0, -1))
    precision = np.log(smoothed / np.maximum(counted, 1)).mean(-1)
    brevity = np.minimum(0, 1 - reference / np.maximum(length, 1))
    return 100 * np.exp(precision + brevity) * (matched.any(-1) & counted.all(-1))
