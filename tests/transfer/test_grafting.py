from dataclasses import replace

import numpy as np
import pytest
import toy

from graftmt.decoding.engines import ctranslate2_engine
from graftmt.decoding.settings import Decoding
from graftmt.model.folder import Model
from graftmt.text.subwords import Vocabulary
from graftmt.text.words import TextRules
from graftmt.transfer.grafting import graft, inherit, mirror_encoder


def listed(**counts):
    return Vocabulary("az", TextRules(), b"", ["</s>", "<unk>", *counts], [50, 0, *counts.values()])


@pytest.mark.parametrize(
    ("rows", "expected"),
    [("equal", [-1, 2, -1]), ("rank", [2, 3, -1]), ("random", [-1, -1, -1])],
)
def test_which_rows_are_inherited(rows, expected):
    assert inherit(listed(ev=3, ler=8), listed(lər=5, ev=9, su=1), rows).tolist() == [0, 1, *expected]


def test_a_shared_vocabulary_keeps_each_equal_pieces_row(parent):
    source, target = toy.vocabularies(toy.parallel(300, "sq", "en"), ["sq", "en"])
    child, report = graft(parent, {"source": source, "target": target}, "equal", 0)
    assert "source_embedding" not in child.weights
    equal = [piece for piece in target.pieces if piece in parent.target.ids]
    for name in ("target_embedding", "output_bias"):
        ours, theirs = (each.weights[name][[each.target.ids[piece] for piece in equal]] for each in (child, parent))
        np.testing.assert_equal(ours, theirs)
    assert report["inherited"]["pieces"] == len(equal) == len(target) - report["random"]["pieces"]
    assert 0.5 < report["inherited"]["share"] < 0.7  # the English half, and the end tokens
    assert all(child.weights[name] is parent.weights[name] for name in parent.weights if "coder." in name)


@pytest.mark.parametrize("rows", ["mean-pc", "top1-pc"])
@pytest.mark.parametrize(("side", "langs", "known"), [("source", ("sq", "en"), "en"), ("target", ("es", "sq"), "es")])
def test_a_new_word_gets_the_row_of_its_translation(parent, rows, side, langs, known):
    pairs = toy.parallel(400, *langs)
    (words,) = toy.vocabularies([pairs[langs.index("sq")]], ["sq"])
    child, report = graft(parent, {side: words}, rows, 0, pairs)
    for new, old in zip(toy.lexicon("sq"), toy.lexicon(known), strict=True):
        if f"▁{new}" not in parent.source.ids:
            expected = parent.table("source")[parent.source.encode([old])[0][:-1]].mean(0)
            np.testing.assert_allclose(child.table(side)[words.ids[f"▁{new}"]], expected, atol=1e-6)
    assert report["averaged"]["share"] > 0.75
    other = "target" if side == "source" else "source"
    np.testing.assert_equal(child.table(other), parent.table(other))


@pytest.mark.parametrize(("side", "langs", "old"), [("source", ("sq", "en"), "es"), ("target", ("es", "sq"), "en")])
def test_a_pivot_gives_a_word_the_row_of_the_replaced_languages_word(parent, side, langs, old):
    pairs = toy.parallel(400, *langs)
    (words,) = toy.vocabularies([pairs[langs.index("sq")]], ["sq"])
    child, _ = graft(parent, {side: words}, "pivot", 0, pairs, toy.parallel(400, "es", "en", seed=1))
    known = parent.source.ids
    both = [(f"▁{new}", f"▁{word}") for new, word in zip(toy.lexicon("sq"), toy.lexicon(old), strict=True)]
    both = [(words.ids[new], known[word]) for new, word in both if new not in known and word in known]
    assert len(both) > 30
    for new, word in both:
        np.testing.assert_allclose(child.table(side)[new], parent.table(side)[word], atol=1e-6)


def test_a_pivot_alone_translates_a_word_for_word_language(parent):
    pairs, (sources, targets) = toy.parallel(400, "sq", "en"), toy.parallel(50, "sq", "en", seed=2)
    (words,) = toy.vocabularies(pairs[:1], ["sq"])
    child, _ = graft(parent, {"source": words}, "pivot", 0, pairs, toy.parallel(400, "es", "en", seed=1))
    outputs = child.target.decode(ctranslate2_engine(child, Decoding())(words.encode(sources)))
    assert np.mean(np.array(outputs) == targets) > 0.7


def test_a_graft_of_the_same_pieces_translates_as_before(parent):
    order = [0, 1, *range(len(parent.source) - 1, 1, -1)]
    shuffled = replace(parent.source, pieces=[parent.source.pieces[index] for index in order])
    child, _ = graft(parent, {"source": shuffled}, "equal", 0)
    (lines,) = toy.parallel(20, "es", seed=3)
    before, after = (ctranslate2_engine(each, Decoding())(each.source.encode(lines)) for each in (parent, child))
    assert before == after


def test_a_stem_takes_the_row_of_the_one_spelt_most_like_it():
    old = replace(listed(**{"▁kitap": 5, "lar": 4, "▁lar": 3, "▁kitab": 0}), lang="tr")
    new = replace(listed(**{"▁китоб": 1, "▁Kitob": 1, "▁kitab": 1, "лар": 1, "▁uy": 1}), lang="uz")
    assert inherit(old, new, "stem").tolist() == [0, 1, 2, 2, 5, 3, -1]


def test_an_extended_vocabulary_cuts_each_language_its_own_way(parent, tmp_path):
    (spanish,), (albanian,) = toy.parallel(50, "es"), toy.parallel(200, "sq")
    (words,) = toy.vocabularies([albanian], ["sq"])
    graft(parent, {"source": parent.source.extended(words)}, "equal", 0)[0].save(tmp_path)
    child = Model.load(tmp_path)
    assert child.source.speaking("es").encode(spanish) == parent.source.encode(spanish)
    assert list(map(len, child.source.encode(albanian))) == list(map(len, words.encode(albanian)))
    np.testing.assert_equal(child.table("source")[: len(parent.source)], parent.table("source"))


def test_the_decoder_starts_from_the_encoder(parent):
    for name, array in mirror_encoder(parent.weights).items():
        assert array is parent.weights[name if ".cross." in name else name.replace("decoder", "encoder")]


def test_a_new_piece_gets_the_mean_of_those_that_spell_it(parent):
    first, second = (f"▁{word}" for word in toy.lexicon("es")[:2])
    words = listed(**{first: 1, f"{first}ə{second}": 1, "▁ə": 1})
    child, report = graft(parent, {"source": words}, "spelling", 0)
    rows = parent.table("source")[[parent.source.ids[first], parent.source.ids[second]]]
    np.testing.assert_allclose(child.table("source")[2:4], [rows[0], rows.mean(0)])
    assert [report[origin]["pieces"] for origin in ("inherited", "averaged", "random")] == [3, 1, 1]
