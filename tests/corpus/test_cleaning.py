import logging

import pytest
import toy
from hypothesis import given, strategies

from graftmt.corpus.cleaning import Cleaning, clean
from graftmt.errors import UserError
from graftmt.jobs import clean as job


def cleaned(pairs, langs=("az", "zh"), **settings):
    dropped = {}
    chunks = clean([list(zip(*pairs, strict=True))], langs, Cleaning(**settings), dropped)
    return [pair for chunk in chunks for pair in zip(*chunk, strict=True)], {k: n for k, n in dropped.items() if n}


def test_an_empty_side_drops_the_whole_pair():
    assert cleaned([("a", "x"), ("", "y"), ("c", "z")], ("az", "en")) == ([("a", "x"), ("c", "z")], {"empty": 1})


def test_lengths_suit_the_script():
    pair = ("Mən bu gün səhər məktəbə getdim.", "我今天早上去了学校。")
    assert cleaned([pair], max_ratio=1.5) == ([pair], {})


@pytest.mark.parametrize(
    ("pair", "reason"),
    [
        (("sal\ufffdm", "你好"), "illegal symbols"),
        (("12:30", "十二点"), "no letters"),
        (("salam dostum", "hello my old friend 你"), "not Chinese"),
        (("salam " * 300, "你好" * 200), "too long"),
        (("salam " * 30, "好"), "length ratio"),
        (("məktəb ", "學校"), "duplicate"),
    ],
)
def test_each_reason(pair, reason):
    assert cleaned([("məktəb", "学校"), pair]) == ([("məktəb", "学校")], {reason: 1})


@given(strategies.lists(strategies.tuples(strategies.text(max_size=9), strategies.text(max_size=9)), min_size=1))
def test_nothing_goes_uncounted(pairs):
    kept, dropped = cleaned(pairs, ("az", "en"))
    assert len(kept) + sum(dropped.values()) == len(pairs)


def test_a_filter_that_removes_much_is_reported(tmp_path, caplog):
    files = toy.write_pair(tmp_path, "in", [["bir", "iki", "üç"], ["一", "two", "three"]])
    with caplog.at_level(logging.WARNING):
        job.run(tmp_path, "files", files, ["az", "zh"], Cleaning())
    assert "'not Chinese' removed over a fifth" in caplog.text
    with pytest.raises(UserError, match="3 not Chinese"):
        job.run(tmp_path, "files", files, ["zh", "az"], Cleaning())
