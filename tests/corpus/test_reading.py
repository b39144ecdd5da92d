import bz2
import gzip
import lzma

import pytest

from graftmt.corpus.reading import CHUNK, MAX_LINE, read_columns, read_lines
from graftmt.errors import UserError
from graftmt.text.normalize import normalize


@pytest.fixture
def file(tmp_path):
    def make(data, name="a.txt"):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return tmp_path / name

    return make


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ("bir\u2028iki\x85üç\n", ["bir iki üç"]),
        ("good\rday\r\nx\x0by\x0cz", ["good day", "x y z"]),
        (b"\xff\xfeh\x00i\x00", ["hi"]),
        (b"\xfe\xff\x00h\x00i\x00\n", ["hi"]),
        (b"\xef\xbb\xbfhi\n\xef\xbb\xbfho\n", ["hi", "ho"]),
        ("a\n\nb\n", ["a", "", "b"]),
        ("one\rtwo\r", ["one", "two"]),
        pytest.param("one\r" * 500_000, ["one"] * 500_000, id="a large file from a Mac"),
        ("", []),
    ],
)
def test_only_a_line_feed_ends_a_line(file, data, expected):
    assert normalize(list(read_lines(file(data))), "tr") == expected


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compression(file, suffix, module):
    data = module.compress("ə\nb\n".encode() * 5000)
    assert list(read_lines(file(data, f"a.{suffix}"))) == ["ə", "b"] * 5000
    with pytest.raises(UserError, match=rf"cannot read .*a\.{suffix}"):
        list(read_lines(file(data[:-12], f"a.{suffix}")))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"ok\ncaf\xe9", r"a\.txt, line 2: byte 0xe9 is not valid UTF-8"),
        (b"okay\n" * 500_000 + b"caf\xe9\n", "line 500001: byte 0xe9"),
        ("hi\n".encode("utf-16-le"), "line 1: null bytes"),
        (b"ok\n" + b"x" * (MAX_LINE + 1), "line 2: longer than the limit"),
    ],
    ids=["latin-1", "late", "unmarked utf-16", "long"],
)
def test_bad_text_is_named_by_file_and_line(file, data, message):
    with pytest.raises(UserError, match=message):
        list(read_lines(file(data)))


def test_unequal_line_counts_stop(file):
    with pytest.raises(UserError, match=r"a\.txt has 2, .*b\.txt has 3"):
        read_columns(file("a\nb\n"), file("x\n\ny\n", "b.txt"))
    with pytest.raises(UserError, match=f"has {CHUNK:,}, .* has {2 * CHUNK + 1:,}"):
        read_columns(file("a\n" * CHUNK), file("a\n" * CHUNK + "\n" * CHUNK + "b", "b.txt"))


def test_blank_lines_at_the_end_are_not_a_difference(file):
    assert read_columns(file("a\nb"), file("x\ny\n\n \n", "b.txt")) == [["a", "b"], ["x", "y"]]
