import re

import pytest

from graftmt.text.normalize import normalize
from graftmt.text.romanize import romanize


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("uz", "Салом, дунё", "Salom, dunyo"),
        ("uz", "Salom, dunyo", "Salom, dunyo"),
        ("uz", "ўғил ҳақ ёз маъно", "oʻgʻil haq yoz maʼno"),
        ("uz", "ер поезд мен объект", "yer poyezd men obyekt"),
        ("uz", "цирк функция федерация", "sirk funksiya federatsiya"),
        ("uz", "сентябрь батальон Исҳоқ", "sentabr batalyon Isʼhoq"),
        ("uz", "Шаҳар ШАҲАР Ер ЎзР", "Shahar SHAHAR Yer OʻzR"),
        ("ug", "ئۇيغۇر تىلى", "uyghur tili"),
        ("ug", "سائەت باشلانغۇچ؟", "sa'et bashlan'ghuch?"),
        ("ug", "ا\ufdf2", "allh"),
        ("ar", "مدرسة ١٢٣، نور", "mdrsh 123, nūr"),
        ("ar", "كِتَابٌ مُحَمَّد", "kitābun muḥammad"),
        ("ar", "ولد يوم", "wld yūm"),
        ("fa", "ایران می\u200cروم", "īrān mīrūm"),
        ("fa", "\u0643تاب ورزش", "ktāb vrzsh"),
        ("tr", "şu Салом", "şu Салом"),
    ],
)
def test_tables(lang, text, expected):
    assert romanize(normalize([text], lang)[0], lang) == expected


@pytest.mark.parametrize("lang", ["ar", "fa", "ug"])
def test_no_basic_letter_is_left(lang):
    letters = "".join(map(chr, (*range(0x621, 0x63B), *range(0x640, 0x653))))
    assert not re.search("[\u0600-\u06ff]", romanize(letters + " " + " ".join(letters), lang))
