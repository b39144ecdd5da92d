import pytest
import toy

from graftmt.errors import UserError
from graftmt.text.subwords import Subwords, Vocabulary, learn, supported
from graftmt.text.words import TextRules


def vocabulary(texts, lang="tr", **settings):
    return Vocabulary.of(learn(texts, Subwords(**settings)), lang, TextRules())


@pytest.mark.parametrize("algorithm", ["bpe", "unigram"])
def test_the_size_is_a_ceiling(algorithm):
    assert 258 < len(vocabulary([(toy.parallel(50, "tr")[0], 1)], size=32_000, algorithm=algorithm)) < 2000


def test_a_size_below_the_alphabet_is_explained():
    with pytest.raises(UserError, match=r"subwords.size is 100.*need 28\d pieces"):
        vocabulary([(toy.parallel(50, "tr")[0], 1)], size=100)


@pytest.mark.parametrize(
    ("lang", "text"),
    [("zh", "你好，今天去学校吗？"), ("az", "Əli 🦅"), ("fa", "می\u200cروم"), ("en", "a </s> <unk> <0x41> b")],
)
@pytest.mark.parametrize("seen", [True, False])
def test_any_text_survives(lang, text, seen):
    words = vocabulary([(toy.parallel(50, "tr")[0] + [text] * 9 * seen, 1)], lang, size=400)
    (ids,) = words.encode([text])
    assert ids.index(0) == len(ids) - 1
    assert words.decode([ids[:-1]]) == [text]


def test_byte_pieces_cannot_break_a_line():
    words = vocabulary([(toy.parallel(50, "tr")[0], 1)], size=400)
    assert words.decode([[words.ids[piece] for piece in ("<0x61>", "<0x0A>", "<0x62>")], []]) == ["a b", ""]


def test_a_weight_acts_as_copies_would():
    (large,), (small,) = toy.parallel(400, "tr"), toy.parallel(20, "az")
    weighted, copied, plain = (
        vocabulary(texts, size=380)
        for texts in ([(large, 1), (small, 20)], [(large + small * 20, 1)], [(large + small, 1)])
    )
    assert weighted.pieces == copied.pieces
    assert sum(map(len, weighted.encode(small))) < 0.9 * sum(map(len, plain.encode(small)))


def test_a_small_text_lowers_the_size():
    texts = [["ab ba"] * 300, ["好"] * 100]  # 1,500 letters, and 300 for the Chinese
    assert supported(texts, Subwords(size=9000)).size == 259 + 4 + 12
    assert supported(texts, Subwords(size=9000, letters_per_piece=0)).size == 9000
