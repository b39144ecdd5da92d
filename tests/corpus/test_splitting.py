import random

import numpy as np
import pytest
import toy
from hypothesis import given, strategies

from graftmt.corpus.audit import audit
from graftmt.corpus.cleaning import Cleaning
from graftmt.corpus.groups import find_groups
from graftmt.corpus.reading import pair_files, read_columns
from graftmt.errors import UserError
from graftmt.jobs import clean, hold_out, split
from graftmt.jobs.records import read_record


@pytest.fixture
def prepare(tmp_path):
    """Runs clean, hold_out and split, and returns the last two's folders."""

    def run(name, sides, dev=20, test=20, by="groups", others=(), models=(), limit=None):
        corpus, held, text = folders = [tmp_path / name / step for step in ("clean", "held", "split")]
        for folder in folders:
            folder.mkdir(parents=True)
        clean.run(corpus, "files", toy.write_pair(corpus, "in", sides), ["xx", "en"], Cleaning())
        hold_out.run(held, corpus, dev, test, by, 1, 1, models, others)
        split.run(text, corpus, held, list(others), limit, 0)
        return held, text

    return run


def read(folder, name):
    return read_columns(*pair_files(folder, name))


def leaks(text, held, name="test"):
    return len(audit([read(text, "train")], *read(held, name)).leaked)


def verses(*editions, count=300):
    """Like Tanzil: every edition of the source with each of two editions of the target."""
    *sources, first, second = toy.parallel(count, *editions, "en", "enm", lengths=(5, 9))
    return [[x for lines in sources for x in lines * 2], (first + second) * len(sources)]


@given(strategies.lists(strategies.tuples(strategies.integers(0, 9), strategies.integers(0, 9)), min_size=1))
def test_groups_are_connected_components(pairs):
    linked = np.array([[a[0] == b[0] or a[1] == b[1] for b in pairs] for a in pairs])
    for _ in range(5):
        linked = linked @ linked
    assert find_groups(np.array(pairs, np.uint64))[0].tolist() == linked.argmax(1).tolist()


def test_a_verse_stays_in_one_split_and_a_line_split_leaks(prepare):
    sides = verses("az", "azb")
    verse = {line: index % 300 for side in sides for index, line in enumerate(side)}
    held, text = prepare("groups", sides)
    sets = [
        [verse[line] for line in read(folder, name)[0]]
        for folder, name in ((held, "dev"), (held, "test"), (text, "train"))
    ]
    assert [len(set(found)) for found in sets] == [20, 20, 260]
    assert len(set().union(*sets)) == 300
    record = read_record(text)
    assert record["pairs"] + sum(record["dropped"].values()) == 1200
    assert leaks(*prepare("lines", sides, by="lines")[::-1]) == 20


def test_a_stock_phrase_does_not_chain_the_corpus(prepare):
    sources, targets = toy.parallel(300, "az", "en", lengths=(3, 3))
    held, text = prepare("stock", [sources + ["OK"] * 300, targets * 2])
    assert "OK" not in read(held, "test")[0]
    assert 2 * 250 < read_record(text)["pairs"] <= 2 * 260
    assert leaks(text, held) == 0


def test_line_order_and_the_other_language_do_not_change_the_draw(prepare):
    pairs = list(zip(*verses("uz"), strict=True))
    random.Random(0).shuffle(pairs)
    held = [prepare(name, sides)[0] for name, sides in (("az", verses("az")), ("uz", zip(*pairs, strict=True)))]
    english = set(verses("az")[1])
    first, second = (set((folder / "test.guard.txt").read_text().splitlines()) & english for folder in held)
    assert len(first) == 40
    assert first == second


def test_a_childs_test_lines_leave_the_parent(prepare, tmp_path):
    given = toy.write_pair(tmp_path, "test", [["Sabahınız xeyir!", "", "?"], ["Good morning!", "empty source", "?"]])
    held, _ = prepare("child", toy.parallel(200, "az", "en"), test=tuple(given))
    assert read(held, "test")[0] == ["Sabahınız xeyir!", "", "?"]
    sources, targets = toy.parallel(400, "tr", "en")
    _, text = prepare("parent", [[*sources, "günaydın"], [*targets, "good  morning"]], test=0, others=[held])
    assert "günaydın" not in read(text, "train")[0]
    assert leaks(text, held) == leaks(text, held, "dev") == 0
    assert read_record(text)["dropped"]["matches a dev or test line"] >= 1


def test_held_out_lines_are_chosen_outside_a_finished_parents_text(prepare, tmp_path):
    _, parent_text = prepare("parent", toy.parallel(200, "tr", "en"), dev=1, test=0)
    (tmp_path / "model").mkdir()
    (tmp_path / "model/seen").symlink_to(parent_text)
    sides = toy.parallel(300, "az", "en")  # the first 200 targets are the parent's
    assert leaks(parent_text, prepare("unaware", sides)[0]) > 5
    held, _ = prepare("child", sides, models=[tmp_path / "model"])
    assert leaks(parent_text, held) == leaks(parent_text, held, "dev") == 0
    with pytest.raises(UserError, match="outside the parent model's text"):
        prepare("greedy", sides, test=140, models=[tmp_path / "model"])


def test_defaults_limit_and_too_small(prepare):
    held, text = prepare("default", toy.parallel(400, "az", "en", lengths=(6, 9)), None, None, limit=100)
    assert [len(read(*each)[0]) for each in ((held, "dev"), (held, "test"), (text, "train"))] == [40, 50, 100]
    with pytest.raises(UserError, match="too small for 20 test pairs: it has 30 distinct"):
        prepare("small", toy.parallel(30, "az", "en"))
