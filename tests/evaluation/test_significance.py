import random
from itertools import product

import numpy as np
import pytest
import sacrebleu
import toy
from hypothesis import given, strategies
from sacrebleu.significance import PairedTest

from graftmt.evaluation.metrics import Scorer, bleu_of
from graftmt.evaluation.significance import confidence_interval, holm, mean_bleu, randomization_test

(REFERENCES,) = toy.parallel(200, "en", lengths=(5, 12))
SCORER = Scorer(REFERENCES, "en")


def system(errors, seed):
    draw = random.Random(seed)
    return [" ".join("x" if draw.random() < errors else word for word in line.split()) for line in REFERENCES]


def statistics(*runs):
    return np.stack([SCORER.bleu_statistics(lines) for lines in runs])


@pytest.mark.parametrize("lang", ["zh", "zho", "zho_Hans", "zh_CN", "cmn"])
def test_chinese_is_scored_by_characters(lang):
    scorer = Scorer(["我明天去学校上课。"], lang)
    assert scorer.score(["我今天去学校上课。"]).bleu == pytest.approx(75.1, abs=0.05)
    assert "tok:zh" in scorer.signatures["bleu_signature"]


sentences = strategies.text("aB c好.,1-", max_size=14)


@given(strategies.lists(strategies.tuples(sentences, sentences), min_size=1, max_size=5), strategies.booleans())
def test_scores_are_sacrebleus(pairs, chinese):
    hypotheses, references = zip(*pairs, strict=True)
    scores = Scorer(references, "zh" if chinese else "en").score(hypotheses)
    expected = sacrebleu.corpus_bleu(hypotheses, [references], tokenize="zh" if chinese else "13a").score
    assert scores.bleu == expected
    assert bleu_of(scores.statistics.sum(0)) == pytest.approx(expected)
    assert scores.chrf == sacrebleu.corpus_chrf(hypotheses, [references]).score


def test_identical_systems_get_p_one():
    assert randomization_test(statistics(system(0.3, 1)), [statistics(system(0.3, 1))]) == [1]


def test_p_values_and_intervals_agree_with_sacrebleu():
    outputs = [system(errors, seed) for seed, errors in enumerate((0.3, 0.3, 0.28, 0.26, 0.2))]
    named, metrics = list(zip("abcde", outputs, strict=True)), {"bleu": sacrebleu.BLEU()}
    theirs = PairedTest(named, metrics, [REFERENCES], "ar", 3000, n_ar_confidence=1000)()[1]["BLEU"]
    ours = randomization_test(statistics(outputs[0]), list(map(statistics, outputs[1:])))
    assert ours == pytest.approx([result.p_value for result in theirs[1:]], abs=0.03)
    low, high = confidence_interval(statistics(outputs[0]))
    assert low < theirs[0].score < high
    assert (high - low) / 2 == pytest.approx(theirs[0].ci, rel=0.12)


def test_several_seeds_against_every_possible_swap():
    a, b = (statistics(system(errors, 1), system(errors, 2))[:, :8] for errors in (0.3, 0.15))
    swaps = [np.array(choice)[None, :, None] for choice in product((False, True), repeat=8)]
    gaps = np.abs([mean_bleu(np.where(swap, b, a)) - mean_bleu(np.where(swap, a, b)) for swap in swaps])
    assert randomization_test(a, [b]) == pytest.approx([(gaps >= gaps[0] - 1e-9).mean()], abs=0.01)


def test_equal_systems_are_rarely_called_different():
    p_values = [
        randomization_test(statistics(system(0.3, 2 * i)), [statistics(system(0.3, 2 * i + 1))], 400) for i in range(60)
    ]
    assert (np.array(p_values) < 0.05).sum() <= 7


def test_holm_worked_by_hand():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])
