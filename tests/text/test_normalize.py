import pytest
from hypothesis import given, strategies

from graftmt.text.languages import bleu_tokenizer, same_language
from graftmt.text.normalize import lowercase, normalize


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("tr", "bir\u2028iki\x85üç\u2029", "bir iki üç"),
        ("en", "good\rday", "good day"),
        ("en", "a\ufeffb\x00c \u200e d\u00a0e\tf", "abc d e f"),
        ("fr", "cafe\u0301", "café"),
        ("zh", "軟體，學校？", "软体，学校？"),
        ("zh_TW", "學校", "學校"),
        ("uz", "o'g'il o‘g‘il ma'no tog' 'salom'", "oʻgʻil oʻgʻil maʼno togʻ 'salom'"),
        ("en", "o'clock", "o'clock"),
        ("ro", "şi ţara", "și țara"),
        ("tr", "şu", "şu"),
        ("fa", "می\u200cروم \u0643تاب", "می\u200cروم \u06a9تاب"),
        ("ar", "\u0643تاب", "\u0643تاب"),
    ],
)
def test_rules(lang, text, expected):
    assert normalize([text], lang) == [expected]


@given(strategies.lists(strategies.text()), strategies.sampled_from(["en", "uz", "ro", "fa"]))
def test_every_line_stays_one_line_and_a_second_pass_changes_nothing(lines, lang):
    once = normalize(lines, lang)
    assert len(once) == len(lines)
    assert all(len(line.splitlines()) <= 1 for line in once)
    assert normalize(once, lang) == once


def test_dotted_and_dotless_i():
    assert lowercase("İŞIQ", "az") == "işıq"
    assert lowercase("IN İZMİR", "en") == "in izmir"


@pytest.mark.parametrize("code", ["zh", "zho", "zho_Hans", "zh_CN", "cmn", "ZH-cn"])
def test_spellings_of_chinese(code):
    assert same_language(code, "zh")
    assert bleu_tokenizer(code) == "zh"


def test_other_codes():
    assert [bleu_tokenizer(code) for code in ("ja", "tha", "sq", "my-own-code", "x")] == ["char", "char", *["13a"] * 3]
    assert same_language("eng", "en_GB")
    assert not same_language("zh_TW", "zh")
