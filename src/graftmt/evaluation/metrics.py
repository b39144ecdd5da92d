"""BLEU and chrF from sacreBLEU, with the tokeniser that the target language needs."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version

import numpy as np
from numpy import ndarray
from sacrebleu.metrics import BLEU, CHRF

from graftmt.text.languages import bleu_tokenizer, is_chinese
from graftmt.text.words import Segmenter, into_words


@dataclass(frozen=True)
class Scores:
    bleu: float
    chrf: float
    length_ratio: float
    statistics: ndarray  # [sentences, 10]: BLEU's two lengths, matching n-grams and all n-grams


class Scorer:
    """Scores any number of systems against one reference, which it reads once."""

    def __init__(self, references: Sequence[str], lang: str, lowercase: bool = False) -> None:
        self._bleu = BLEU(lowercase, tokenize=bleu_tokenizer(lang), force=True, references=[references])
        self._chrf = CHRF(lowercase=lowercase, references=[references])

    @property
    def signatures(self) -> dict[str, str]:
        return {"bleu_signature": str(self._bleu.get_signature()), "chrf_signature": str(self._chrf.get_signature())}

    def bleu_statistics(self, hypotheses: Sequence[str]) -> ndarray:
        return np.array(self._bleu._extract_corpus_statistics(hypotheses, None))

    def score(self, hypotheses: Sequence[str]) -> Scores:
        statistics = self.bleu_statistics(hypotheses)
        bleu = self._bleu._compute_score_from_stats(statistics.sum(0).tolist())
        return Scores(bleu.score, self._chrf.corpus_score(hypotheses, None).score, bleu.ratio, statistics)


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
