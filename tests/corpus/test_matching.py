import random

import numpy as np
import pytest
import toy
from hypothesis import given, strategies

from graftmt.corpus.audit import audit
from graftmt.corpus.keys import Keys
from graftmt.corpus.matching import Matcher, in_sketch, write_sketch


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("Good morning!", "good  morning", True),
        ("İŞIQ", "işıq", True),
        ("ＡＢＣ １２", "abc12", True),
        ("我們去學校。", "我们去学校", True),
        (
            "犯罪者将因他们的形迹而被认识，他们的额发将被系在脚掌上。",
            "犯罪者將因他們的形跡而被認識，他們的額髮將被繫在腳掌。",
            True,
        ),
        ("The committee approved the new budget on Monday.", "The comittee approved a new budget on Monday", True),
        ("present", "prevent", False),
        ("कल", "काल", False),
        ("The committee approved the new budget.", "The committee rejected the old plan.", False),
        ("...", "...", False),
    ],
)
def test_what_matches(first, second, expected):
    assert Matcher([first]).matches(Keys([second])).tolist() == [expected]


def test_nearly_all_edited_copies_are_found_and_no_strangers(tmp_path):
    draw, (lines,), (strangers,) = random.Random(0), *(toy.parallel(500, "en", seed=s, lengths=(9, 14)) for s in (1, 2))
    copies = []
    for line in lines:
        place = draw.randrange(len(line) - 3)
        copies.append(line[:place] + "qqq" + line[place + 3 :])
    matcher, keys = Matcher(lines), Keys(copies + strangers)
    found = matcher.matches(keys)
    assert found[:500].mean() > 0.98
    assert not found[500:].any()
    assert (matcher.met == found[:500]).all()

    write_sketch(tmp_path, [lines[:200], lines[200:]], 500)
    suspected = in_sketch(next(tmp_path.glob("*.npy")), keys)
    assert suspected[found].all()
    assert suspected[500:].mean() < 0.5  # strangers here share a third of their words


short_lines = strategies.lists(strategies.text("abAB .", max_size=5), max_size=12)


@given(short_lines, short_lines)
def test_short_lines_match_exactly_when_their_letters_do(held, streamed):
    def key(line):
        return line.lower().replace(" ", "").replace(".", "")

    matcher = Matcher(held)
    assert matcher.matches(Keys(streamed)).tolist() == [key(x) in set(map(key, held)) - {""} for x in streamed]
    assert matcher.met.tolist() == [key(x) in set(map(key, streamed)) - {""} for x in held]


def test_stored_hashes_do_not_change():
    assert Keys(["The committee approved the new budget.", "好"]).bands[[0, 15]].tolist() == [
        [2350759697, 2972346999],
        [3509732581, 1885072007],
    ]


def test_lookup_agrees_with_a_search_through_all_lines():
    def grams(line):
        letters = line.replace(" ", "")
        return {letters[i : i + 4] for i in range(len(letters))}

    (sources, targets), (tests, references) = toy.parallel(300, "az", "en"), toy.parallel(40, "az", "en", seed=1)
    tests[7], references[9] = sources[250], targets[3].upper()
    found = audit([[sources[:100], targets[:100]], [sources[100:], targets[100:]]], tests, references)
    dice = [[len(grams(a) & grams(b)) / (len(grams(a)) + len(grams(b))) for b in sources] for a in tests]
    assert found.lookups == [targets[index] for index in np.argmax(dice, 1)]
    assert found.leaked == [7, 9]
