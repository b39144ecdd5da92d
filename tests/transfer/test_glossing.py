from random import Random

import pytest
import toy
from hypothesis import given
from hypothesis import strategies as st

from graftmt.transfer.glossing import LONGEST, Glossary, phrases, words_of


@pytest.mark.parametrize(
    ("line", "lang", "words"),
    [
        ("Don't go, Tom!", "en", [" Don't", " go", ",", " Tom", "!"]),
        ("हिन्दी भाषा", "hi", [" हिन्दी", " भाषा"]),
        ("保存 PDF 文件。", "zh", ["保", "存", " PDF", " 文", "件", "。"]),
        ("น้ำดี", "th", ["น้ำ", "ดี"]),
    ],
)
def test_words_keep_their_marks_and_spaces(line, lang, words):
    assert words_of(line, lang) == words


def test_phrases_worked_by_hand():
    source, target = ["la", "casa", "roja"], ["the", "red", "house", "there"]
    found = {(" ".join(source[a]), " ".join(target[b])) for a, b in phrases([(0, 0), (1, 2), (2, 1)], 3, 4)}
    assert found == {
        ("la", "the"),
        ("roja", "red"),
        ("casa", "house"),
        ("", "there"),
        ("casa", "house there"),
        ("casa roja", "red house"),
        ("casa roja", "red house there"),
        ("la casa roja", "the red house"),
        ("la casa roja", "the red house there"),
    }


@given(st.lists(st.tuples(st.integers(0, 8), st.integers(0, 8)), max_size=12))
def test_no_link_leaves_a_phrase(links):
    for source, target in phrases(links, 9, 9):
        assert 0 < target.stop - target.start <= LONGEST
        assert all((i in range(9)[source]) == (j in range(9)[target]) for i, j in links)


def test_new_sentences_get_their_true_sources():
    glossary, (sources, targets) = (
        Glossary(toy.parallel(400, "sq", "en"), ["sq", "en"]),
        toy.parallel(50, "sq", "en", seed=1),
    )
    assert [glossary.gloss(line, Random(0)) for line in targets] == sources
    assert glossary.gloss(f"{targets[0]} unheard", Random(0)) is None


def test_only_names_and_first_words_are_capitalised():
    pairs = [("Kedi", "Cat"), ("Işık", "Light"), ("Ve", "And"), ("Tom", "Tom"), ("Ve Tom", "And Tom")]
    glossary = Glossary(list(zip(*pairs * 5, strict=True)), ["tr", "en"])
    assert glossary.gloss("Cat and light and Tom", Random(0)) == "Kedi ve ışık ve Tom"
