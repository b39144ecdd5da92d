import csv
import io
import json
import random

import numpy as np
import pytest
import toy

from graftmt.evaluation.layout import Grid
from graftmt.evaluation.metrics import Scorer
from graftmt.evaluation.results import Run, System, winner
from graftmt.evaluation.settings import Mark, Table
from graftmt.evaluation.tables import score_table

(REFERENCES,) = toy.parallel(200, "en", lengths=(5, 12))


@pytest.fixture
def system(tmp_path):
    def make(method, errors, parent="es-en", dev_bleu=0, seeds=1):
        scorer, runs = Scorer(REFERENCES, "en"), []
        for seed in range(seeds):
            draw, folder = random.Random(seed), tmp_path / f"{method}-{parent}-{seed}"
            scores = scorer.score(
                [" ".join(w if draw.random() > errors else "x" for w in x.split()) for x in REFERENCES]
            )
            figures = {"bleu": scores.bleu, "chrf": scores.chrf, "dev_bleu": dev_bleu, "dev_chrf": 0, "test_pairs": 200}
            folder.mkdir()
            np.save(folder / "statistics.npy", scores.statistics)
            cost = {"train_seconds": 30, "parent_seconds": 20 * (parent != "none")}
            (folder / "scores.json").write_text(json.dumps(figures | cost | scorer.signatures))
            runs.append(Run(seed=seed, score=folder, model=None if method == "lookup" else folder))
        return System(child="sq-en", parent=parent, method=method, runs=runs)

    return make


def column(grid, name):
    return [row[grid.header.index(name)] for row in grid.rows]


def test_a_mark_means_better_and_not_merely_different(system):
    systems = [
        system("scratch", 0.3, "none"),
        system("same", 0.3),
        system("worse", 0.5),
        system("better", 0.1, seeds=2),
    ]
    marks = [Mark(symbol="+", against="scratch"), Mark(symbol="++", against="scratch", p=0.01)]
    grid = score_table(Table(marks=marks), systems, systems)
    assert column(grid, "Better") == ["", "", "", "++"]
    assert column(grid, "p") == ["", "1.000", "<0.001", "<0.001"]
    assert column(grid, "Training (s)") == ["30", *["20 + 10"] * 3]
    assert ["±" in cell for cell in column(grid, "BLEU")] == [False, False, False, True]


def test_a_baseline_has_the_same_parent(system):
    systems = [system("tl", 0.5), system("tl", 0.1, "fr-en"), system("htl", 0.3), system("htl", 0.3, "fr-en")]
    assert column(score_table(Table(marks=[Mark(symbol="*", against="tl")]), systems, systems), "Better") == [
        "",
        "",
        "*",
        "",
    ]


def test_the_winner_is_a_model_chosen_on_dev(system):
    systems = [system("lookup", 0, dev_bleu=99), system("htl", 0.1, dev_bleu=10), system("batl", 0.5, dev_bleu=11)]
    assert winner(systems)[0].method == "batl"


def test_text_stays_text():
    cells = ['"a|b', r"50% of \x_{1} & <b>", "=SUM(A1)", "tab\there", "++"]
    grid = Grid("*c*", list("abcde"), [cells])
    assert list(csv.reader(io.StringIO(grid.tsv()), delimiter="\t"))[1] == [*cells[:2], "'=SUM(A1)", "tab here", "++"]
    assert r"50\% of \textbackslash{}x\_\{1\} \& \textless{}b\textgreater{}" in grid.latex()
    assert all(text in grid.markdown() for text in (r"\*c\*", r'"a\|b', r"\\x_{1} & \<b>"))
