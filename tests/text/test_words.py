import pytest

from graftmt.evaluation.metrics import word_bleu
from graftmt.text.sentences import split_sentences, split_to_fit
from graftmt.text.words import TextRules


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("en", "Hello, world! It's <b> & more.", "Hello , world ! It 's < b > & more ."),
        ("zh", "我今天去学校，用%(name)s登录。", "我 今天 去 学校 ， 用 %(name)s 登录 。"),
    ],
)
def test_words_are_separated(lang, text, expected):
    assert TextRules(tokenize=True, segmenter="rjieba").apply([text], lang) == [expected]


@pytest.mark.parametrize(
    ("lang", "text"), [("en", 'He said, "it\'s 3.5% (or less)."'), ("zh", "我今天去学校，用Wi-Fi 6登录。")]
)
def test_and_joined_again(lang, text):
    rules = TextRules(tokenize=True, segmenter="rjieba")
    assert rules.undo(rules.apply([text], lang), lang) == [text]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Gəldim. Gördüm. Getdim.", ["Gəldim.", "Gördüm.", "Getdim."]),
        ("Dr. Əli came on 3. May, e.g. by bus... or not.", None),
        ('He said "Go!" She went.', ['He said "Go!"', "She went."]),
        ("我来了。你呢？好", ["我来了。", "你呢？", "好"]),
    ],
)
def test_sentences(line, expected):
    assert split_sentences(line) == (expected or [line])


def test_a_long_sentence_is_cut_at_the_best_place_and_loses_nothing():
    assert split_to_fit("one two three, four five", lambda text: len(text) < 16) == ["one two three,", "four five"]
    assert "".join(split_to_fit("x" * 37, lambda text: len(text) < 3)) == "x" * 37


def test_thulac_and_the_signature_that_names_it(capsys):
    line = "我们今天下午去学校。"
    assert TextRules(segmenter="thulac").apply([line], "zh") == ["我们 今天 下午 去 学校 。"]
    assert not capsys.readouterr().out
    score, signature = word_bleu(["我们今天下午去北京。"], [line], "zh", "thulac")
    assert score == pytest.approx(100 * (5 / 6 * 3 / 5 * 2 / 4 * 1 / 3) ** 0.25)
    assert "case:lc" in signature
    assert "words:thulac-0.2" in signature
