import random
from itertools import product

import pytest
import toy

from graftmt.corpus.checks import check_languages, in_step
from graftmt.corpus.cleaning import Cleaning
from graftmt.errors import UserError
from graftmt.jobs import clean, hold_out
from graftmt.jobs.records import read_record

WHO = [("Mein Bruder", "My brother"), ("Die Lehrerin", "The teacher"), ("Unser Nachbar", "Our neighbour")]
WHAT = [("liest ein Buch", "is reading a book"), ("kauft Brot", "buys bread"), ("schreibt nicht", "does not write")]
WHEN = [("am Morgen.", "in the morning."), ("in der Stadt.", "in the town.")]
GERMAN, ENGLISH = ([" ".join(part[side] for part in parts) for parts in product(WHO, WHAT, WHEN)] for side in (0, 1))


@pytest.mark.parametrize("source", ["de", "deu", "xq1"])
def test_swapped_sides_are_noticed_if_one_language_is_known(source):
    check_languages([GERMAN, ENGLISH], [source, "en"], "f")
    with pytest.raises(UserError, match="f: the two sides seem swapped"):
        check_languages([ENGLISH, GERMAN], [source, "en"], "f")


def test_a_language_that_passes_for_the_other_is_not_swapped_but_a_copy_is_noticed():
    check_languages([[line.replace("the", "di") + "!" for line in ENGLISH], ENGLISH], ["tpi", "en"], "f")
    with pytest.raises(UserError, match="the same text"):
        check_languages([ENGLISH, ENGLISH], ["de", "en"], "f")


def passed(sources, targets):
    return list(in_step([[sources[:700], targets[:700]], [sources[700:], targets[700:]]], "f"))


@pytest.mark.parametrize("seed", range(5))
def test_a_shift_is_found_where_it_starts(seed):
    sources, targets = toy.parallel(1500, "sq", "en", seed=seed, lengths=(2, 12))
    start = random.Random(seed).randrange(1300)
    assert len(passed(sources, targets)) == 2
    with pytest.raises(UserError, match="1 line above") as caught:
        passed(sources, [*targets[:start], *targets[start + 1 :], "end"])
    assert abs(int(str(caught.value).split()[4].replace(",", "")) - start) < 15
    with pytest.raises(UserError, match="2 lines below"):
        passed(sources, ["a", "b", *targets[:-2]])


@pytest.mark.parametrize("seed", range(5))
def test_sorted_or_loose_translations_are_not_called_shifted(seed, caplog):
    draw = random.Random(seed)
    lengths = sorted(draw.lognormvariate(3.5, 0.6) for _ in range(20_000))
    for order in (lengths, draw.sample(lengths, len(lengths))):
        passed(["a" * int(n) for n in order], ["b" * int(n * draw.lognormvariate(0.3, 0.5)) for n in order])
    assert not caplog.text


def test_a_short_shifted_stretch_in_a_large_corpus_only_warns(caplog):
    sources, targets = toy.parallel(12_000, "sq", "en", lengths=(2, 12))
    passed(sources, [*targets[:5000], *targets[5001:5150], "x", *targets[5150:]])
    assert "seem shifted" in caplog.text


def prepare(folder, sides, langs=("sq", "en"), settings=None, **options):
    clean.run(folder, "files", toy.write_pair(folder, "in", sides), langs, settings or Cleaning(), **options)
    return read_record(folder)


def test_a_tiny_corpus_stops_unless_the_user_insists(tmp_path):
    prepare(tmp_path, toy.parallel(120, "sq", "en"))
    with pytest.raises(UserError, match=r"is too small: it has 1\d\d distinct sentences.*check: false"):
        hold_out.run(tmp_path, tmp_path, None, None, "groups", 1, 1)
    prepare(tmp_path, toy.parallel(120, "sq", "en"), check=False)
    hold_out.run(tmp_path, tmp_path, None, None, "groups", 1, 1)
    assert read_record(tmp_path)["test_pairs"] > 10


def test_two_scripts_are_reported_and_kept_unless_one_is_chosen(tmp_path):
    sides = [["Салом, дунё", "Salom, dunyo", "Xayr", "Ha"], ["Hello, world", "Hello, world", "Bye", "Yes"]]
    record = prepare(tmp_path, sides, ["uz", "en"])
    assert (record["pairs"], record["scripts"]) == (4, [{"Latin": 0.75, "Cyrillic": 0.25}, {"Latin": 1}])
    record = prepare(tmp_path, sides, ["uz", "en"], Cleaning(script={"uz": "latin"}))
    assert (record["pairs"], record["dropped"]["not Latin"]) == (3, 1)
