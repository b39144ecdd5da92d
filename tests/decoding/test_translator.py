from dataclasses import replace
from itertools import cycle, islice

import pytest
import toy

from graftmt.decoding.shortlist import learn_shortlist
from graftmt.decoding.translator import Translator
from graftmt.errors import UserError

SOURCES, TARGETS = toy.parallel(100, "es", "en", seed=5, lengths=(4, 5))


@pytest.fixture(scope="module")
def translator(parent_folder):
    return Translator(parent_folder)


def test_raw_text_is_translated(translator):
    outputs = translator.translate(f" {line}\u200e\r" for line in SOURCES)
    assert sum(ours == theirs for ours, theirs in zip(outputs, TARGETS, strict=True)) > 90
    assert translator.translate([]) == []


def test_blank_lines_and_punctuation_invent_nothing(translator):
    assert translator.translate([SOURCES[0], "", " ", "-"]) == [TARGETS[0], "", "", "-"]


def test_sentences_are_translated_one_by_one(translator):
    parts = [f"{SOURCES[0]}!", f"{SOURCES[1]}?", SOURCES[2]]
    assert translator.translate([" ".join(parts)]) == [" ".join(translator.translate(parts))]


def test_a_huge_line_is_neither_fatal_nor_cut(translator):
    outputs = translator.translate([" ".join(SOURCES * 12), *SOURCES])
    assert len(outputs) == 101
    assert len(outputs[0].split()) > 1000


def test_a_loop_ends_at_the_limit_and_is_reported(parent, tmp_path, caplog):
    bias = parent.weights["output_bias"].copy()
    bias[parent.target.encode([toy.lexicon("en")[0]])[0][0]] = 99
    replace(parent, weights=parent.weights | {"output_bias": bias}).save(tmp_path)
    translator = Translator(tmp_path, beam=1)
    assert len(translator.translate(["", toy.lexicon("es")[0]])[1].split()) == 2 * 2 + 12
    assert translator.cut_short == [1]
    assert len(list(translator.stream([""] * 2500 + [toy.lexicon("es")[0]]))) == 2501
    assert "line 2501 reached the length limit" in caplog.text


def test_an_endless_stream_is_translated_as_it_comes(translator):
    assert list(islice(translator.stream(cycle([f"{SOURCES[0]}\n", "\n"])), 3)) == [TARGETS[0], "", TARGETS[0]]


def test_misuse_is_refused(translator, parent_folder):
    with pytest.raises(TypeError, match="list of lines"):
        translator.translate("one sentence")
    with pytest.raises(UserError, match="beam: Input should be greater than 0"):
        Translator(parent_folder, beam=0)


def test_a_shortlist_holds_each_words_translation_and_restricts_search(parent, translator, tmp_path):
    shortlist = learn_shortlist(parent, *toy.parallel(500, "es", "en"))
    assert all(f"▁{b}" in shortlist[f"▁{a}"] for a, b in zip(toy.lexicon("es"), toy.lexicon("en"), strict=True))
    replace(parent, shortlist=shortlist).save(tmp_path)
    assert Translator(tmp_path).translate(SOURCES[:20]) == translator.translate(SOURCES[:20])
    barred = TARGETS[0].split()[0]
    without = {key: [piece for piece in pieces if piece != f"▁{barred}"] for key, pieces in shortlist.items()}
    replace(parent, shortlist=without).save(tmp_path)
    assert barred not in Translator(tmp_path).translate(SOURCES[:1])[0].split()
