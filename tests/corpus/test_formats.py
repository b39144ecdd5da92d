import csv
import gzip
import io
import json
import zipfile

import openpyxl
import pytest

from graftmt.corpus import unpacking
from graftmt.corpus.formats import read_pairs
from graftmt.corpus.reading import joined
from graftmt.errors import UserError
from graftmt.study.corpora import File
from graftmt.text.normalize import normalize

PAIRS = [("Eja, të lutem", "Come, please"), ('Ai tha "jo"; iku', 'He said "no"; he left'), ("Çfarë?", "What?")]


@pytest.fixture
def read(tmp_path):
    def run(name, data, columns=None, langs=("sq", "en")):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        sides = joined(read_pairs([tmp_path / name], File(at=name).layout(columns), langs), 2)
        return list(zip(*(normalize(side, "und") for side in sides), strict=True))

    return run


def saved(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


WRITERS = {
    "plain.tsv": lambda rows: "".join("\t".join(row) + "\n" for row in rows),
    "unicode text.txt": lambda rows: saved(rows, delimiter="\t").encode("utf-16"),
    "a.CSV": lambda rows: saved(rows).encode("utf-8-sig"),
    "semicolons.csv": lambda rows: "sep=;\r\n" + saved(rows, delimiter=";"),
    "a.v2.csv.gz": lambda rows: gzip.compress(saved(rows, quoting=csv.QUOTE_ALL).encode()),
    "a.xlsx": lambda rows: workbook(text=rows, empty=[]),
}
TURNED = [pair[::-1] for pair in PAIRS]
LAYOUTS = {
    "bare": PAIRS,
    "codes": [("en", "sq"), *TURNED],
    "names": [(" English text", "SHQIP"), *TURNED],
    "tags": [("Target (en-GB)", "sqi_Latn"), *TURNED],
    "roles": [("Translation", "Source"), *TURNED],
    "one heading": [("English", "Ours"), *TURNED],
    "title and gaps": [("My sentences", ""), (), ("Albanian", "English"), PAIRS[0], ("", ""), *PAIRS[1:], ()],
    "title alone": [("My sentences",), *PAIRS],
    "numbered": [(str(number), *pair) for number, pair in enumerate(PAIRS)],
    "more columns": [("notes", "en", "de", "sq"), *(("checked", b, "Hallo", a) for a, b in PAIRS)],
    "joined files": [("sq", "en"), PAIRS[0], ("sq", "en"), *PAIRS[1:]],
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("name", WRITERS)
def test_a_table_as_people_save_it(read, name, layout):
    assert read(name, WRITERS[name](LAYOUTS[layout])) == PAIRS


def test_a_quotation_mark_in_tsv_swallows_nothing(read):
    assert read("a.tsv", '"Gəl\tCome\nGet\tGo\n') == [('"Gəl', "Come"), ("Get", "Go")]
    assert read("a.tsv", '"Gəl\tCome\nGet"\tGo\n') == [('"Gəl', "Come"), ('Get"', "Go")]
    assert read("a.tsv", '"Po"\tHe said "yes"\n') == [('"Po"', 'He said "yes"')]


@pytest.mark.parametrize("name", ["unicode text.txt", "a.CSV", "a.xlsx"])
def test_a_line_break_in_a_cell_is_a_space(read, name):
    assert read(name, WRITERS[name]([("një\r\ndy", "one\ntwo"), ("tre", "#NAME?")])) == [
        ("një dy", "one two"),
        ("tre", ""),
    ]


def test_sentences_about_languages_are_not_headings(read):
    rows = [("Shqip flet?", "English is hard"), ("Anglisht", "English"), *PAIRS]
    assert read("a.tsv", WRITERS["plain.tsv"](rows)) == rows


def test_columns_by_name_or_number(read):
    text = "Go\tShko\tby Ana\nCome\tEja\tby Ben\n"
    assert (
        read("a.tsv", text, (2, 1)) == read("a.tsv", "en\tsq\tby\n" + text, (2, 1)) == [("Shko", "Go"), ("Eja", "Come")]
    )
    assert read("a.tsv", "B\tA\tC\n" + text, ("a", "b")) == [("Shko", "Go"), ("Eja", "Come")]
    assert read("a.csv", "xq1,en\nba,go\n", langs=("xq1", "en")) == [("ba", "go")]


def test_every_sheet_with_headings_is_read(read, caplog):
    data = workbook(notes=[("About",)], a=[("sq", "en"), PAIRS[0]], b=[("en", "sq"), *TURNED[1:]])
    assert read("a.xlsx", data) == PAIRS
    assert "sheet notes" in caplog.text


def test_json_lines(read):
    nested = "".join(json.dumps({"id": 1, "translation": {"en": b, "sq": a}}) + "\r\n\n" for a, b in PAIRS)
    flat = "\n".join(json.dumps({"source": a, "translation": b}, ensure_ascii=False) for a, b in PAIRS)
    assert read("train.json", nested) == read("a.jsonl", flat) == PAIRS
    assert read("a.jsonl", '{"en": "a"}\n{"sq": null, "en": "b"}\n{"sq": "\\ud83d", "en": "c"}') == [
        ("", "a"), ("", "b"), ("\ufffd", "c"),
    ]  # fmt: skip


@pytest.mark.parametrize(("encoding", "namespace"), [("utf-8", ""), ("utf-16", ' xmlns="http://www.lisa.org/tmx14"')])
def test_a_translation_memory(read, encoding, namespace):
    text = f"""<?xml version="1.0" encoding="{encoding}"?><!DOCTYPE tmx SYSTEM "tmx14.dtd">
    <tmx{namespace}><header/><body>
    <tu><note>x</note>
        <tuv xml:lang="EN-US"><seg>Fish &amp; <bpt i="1">&lt;b></bpt>chips<ept i="1">&lt;/b></ept></seg></tuv>
        <tuv xml:lang="de"><seg>Fisch</seg></tuv><tuv xml:lang="sq-AL"><seg>Peshk <hi>të</hi> mirë</seg></tuv></tu>
    <tu><tuv lang="sq"><seg>Po</seg></tuv><tuv lang="en"><seg>Yes</seg></tuv></tu></body></tmx>"""
    assert read("a.tmx", text.encode(encoding)) == [("Peshk të mirë", "Fish & chips"), ("Po", "Yes")]


CATALOGUE = r"""msgid ""
msgstr "Language: sq_AL\n"

msgid "Say \"no\""
msgstr ""
"Thuaj "
"\"jo\""

#, fuzzy
msgid "Guess"
msgstr "Gabim"

msgid "Not yet"
msgstr ""

msgid "One file"
msgid_plural "Files"
msgstr[0] "Një skedar"
msgstr[1] "Skedarë"

#~ msgid "Old"
#~ msgstr "I vjetër"
"""


def test_a_catalogue_in_either_direction(read):
    expected = [('Thuaj "jo"', 'Say "no"'), ("Një skedar", "One file")]
    assert read("a.po", CATALOGUE) == read("a.po", CATALOGUE.replace("sq_AL", "")) == expected
    assert read("a.po", CATALOGUE, langs=("en", "sq")) == [pair[::-1] for pair in expected]
    assert read("a.po", CATALOGUE, ("msgstr", "msgid"), ("aln", "en")) == expected


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.tsv", "a\tb\nc\td\ne\tf\tg\n", r"a\.tsv, line 3: 3 cells where the table has 2"),
        ("a.tsv", "sq\ten\n\nhalf\nrest\tb\n", "line 3: 1 cells"),
        ("a.csv", "sq,en\na,b\nPo, zotëri,Yes\n", "line 3: 3 cells"),
        ("a.csv", 'sq,en\na,b\n"c,d\ne,f\n', "line 3: a quotation mark"),
        ("a.csv", "a;b,c\n", "may be separated by"),
        ("a.csv", "sq,en\nçaj,tea\n".encode("cp1252"), "line 2: byte 0xe7"),
        ("a.tsv", "a\tb\tc\n", "3 columns hold text.*`columns"),
        ("a.csv", "English,Macedonian\nGo,Оди\n", "the headings are English and Macedonian, not sq and en"),
        ("a.txt", "Një fjali\nNjë tjetër\n", "needs two columns of text"),
        ("a.tsv", "sq\ten-US\ten-GB\na\tb\tc\n", "'en-US' and 'en-GB' could each be en"),
        ("a.xlsx", "sq,en\n", "save it as xlsx again"),
        ("a.xlsx", workbook(a=PAIRS, b=PAIRS), "the sheets a, b"),
        ("a.json", '[\n{"sq": "a"}]', "line 1: each line must be one JSON object"),
        ("a.jsonl", '{"sq": ["a"], "en": "b"}', "line 1: a sentence must be text"),
        ("a.jsonl", '{"de": "a", "en": "b"}', "its labels are de, en"),
        ("a.tmx", "<tmx><body>\n<tu>", "not well-formed XML.*line 2"),
        ("a.po", 'msgid "a"\nnonsense', "line 2"),
        ("a.po", CATALOGUE.replace("sq_AL", "de"), "its Language is 'de'"),
        ("a.docx", "", "the format of a.docx is unknown"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_is_named(read, name, data, message):
    with pytest.raises(UserError, match=message):
        read(name, data)


def zipped(**members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return data.getvalue()


def test_archives_and_their_limit(read, monkeypatch):
    assert read("a.csv.zip", zipped(a=saved(PAIRS), __MACOSX="x")) == PAIRS
    with pytest.raises(UserError, match="holds 2 files"):
        read("a.csv.zip", zipped(a="", b=""))
    monkeypatch.setattr(unpacking, "ALWAYS_ALLOWED", 1000)
    swollen = "a\tb\n" * 500_000
    for name, data in {
        "a.tsv.gz": gzip.compress(swollen.encode()),
        "a.tsv.zip": zipped(a=swollen),
        "a.xlsx": zipped(a=swollen),
    }.items():
        with pytest.raises(UserError, match="unpacks to over 200 times its size"):
            read(name, data)
