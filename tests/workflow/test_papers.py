"""Every job of the two paper-scale studies, shrunk, on generated archives.

The jobs run in this process and in the plan's order: starting Python for each of several hundred
would take minutes. Snakemake plans the same studies, and must then find nothing left to do.
"""

import copy
import csv
import json
from graphlib import TopologicalSorter
from pathlib import Path

import pytest
import toy
import yaml
from opus_mt import write_opus_mt

from graftmt.jobs.running import run_task
from graftmt.model.folder import read_card
from graftmt.study.plan import Plan
from graftmt.study.settings import PHASE_DEFAULTS
from studies import planned, write_opus

STUDIES = Path(__file__).parents[2] / "studies"
SCRIPTS = {
    "uz": "абвгдежзиклмнопрстуфхч",
    "ar": "ابتثجحخدذرزسشصضطظعغفقك",
    "zh": "".join(map(chr, range(0x4E8B, 0x4EA1))),
}
SCRIPTS |= {"fa": SCRIPTS["ar"], "ug": SCRIPTS["ar"]}
BRIEF = {"steps": 2, "batch_tokens": 128, "validate_every": 2, "select": "loss", "precision": "fp32"}


def text(count, langs, seed):
    sides = toy.parallel(count, *langs, seed=seed, lengths=(3, 4))
    tables = [str.maketrans("abcdefghijklmnoprstuvz", SCRIPTS.get(lang, "abcdefghijklmnoprstuvz")) for lang in langs]
    return [[line.translate(table) for line in lines] for lines, table in zip(sides, tables, strict=True)]


def shrunk(name, folder, **changes):
    """The study's experiments, methods and tables, with toy corpora and two steps for each training."""
    full, corpora = Plan(yaml.safe_load((STUDIES / f"{name}.yaml").read_bytes()), STUDIES / f"{name}.yaml"), {}
    for key, corpus in full.study.corpora.items():
        write_opus(folder / "mirror", corpus.opus, corpus.langs, text(60, corpus.langs, corpus.opus))
        corpora[key] = corpus.model_dump(mode="json", exclude_unset=True)
        for split in ("dev", "test"):
            given = isinstance(getattr(corpus, split), tuple)
            files = toy.write_pair(folder, f"{key}-{split}", text(4, corpus.langs, split))
            corpora[key][split] = [file.name for file in files] if given else 4
        if corpus.model:
            write_opus_mt(folder / f"mirror/huggingface.co/{corpus.model}/resolve/main", *corpus.langs, layers=6)
    study = {"base": str(STUDIES / f"{name}.yaml"), "corpora": corpora, "mirror": "mirror", "subwords": {"size": 400}}
    study |= {"model": {"encoder_layers": 1, "decoder_layers": 1, "width": 32, "heads": 2, "feedforward": 32}}
    study |= {"decoding": {"beam": 1}, "adaptation": {"turn": 1}, "training": dict.fromkeys(PHASE_DEFAULTS, BRIEF)}
    return copy.deepcopy(study | changes)


@pytest.fixture
def complete(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GRAFTMT_MIRROR", "mirror")

    def run(name, **changes):
        study = shrunk(name, tmp_path, **changes)
        plan = Plan(study, tmp_path / "study.yaml")
        assert sum(planned(tmp_path, study).values()) == len(plan.jobs)
        order = TopologicalSorter({path: [each.path for each in job.inputs] for path, job in plan.jobs.items()})
        for path in order.static_order():
            run_task(json.loads(plan.jobs[path].task()))
        assert planned(tmp_path, study) == {}
        return Path("results", name, "tables")

    return run


def rows(file):
    with file.open() as stream:
        return list(csv.DictReader(stream, delimiter="\t"))


def stages(tables, child, method):
    (row, *_) = (row for row in rows(tables.parent / "scores.tsv") if (row["child"], row["method"]) == (child, method))
    return read_card(Path(row["model"]))["history"]


def test_htl(complete):
    tables = complete("htl-paper", text={"segmenter": "rjieba"}, word_bleu="rjieba")
    assert [len(rows(tables / f"htl-table{n}.tsv")) for n in (1, 3, 4, 5, 6, 7, 8)] == [7, 10, 12, 6, 16, 6, 33]
    table6 = rows(tables / "htl-table6.tsv")
    assert all("±" in row["BLEU"] and row["Paper (quoted)"] and row["Word BLEU"] for row in table6)
    assert "words:rjieba-" in (tables / "htl-table6.md").read_text()
    assert [stage["stage"] for stage in stages(tables, "uz-zh", "revised-tl")] == ["train", "train", "graft", "train"]
    (joint,) = stages(tables, "uz-zh", "many-to-one")
    assert [corpus["langs"][0] for corpus in joint["corpora"]] == ["tr", "fa", "ar", "az", "uz"]


def test_batl(complete):
    tables = complete("batl-paper", backtranslation={"lines": 50, "reverse": "scratch"})
    assert [len(rows(tables / f"batl-{n}.tsv")) for n in ("table3", "table4", "table5", "table6", "figure2")] == [
        32,
        12,
        8,
        6,
        24,
    ]
    assert (tables / "batl-figure2.png").read_bytes().startswith(b"\x89PNG")
    pretrained, graft, adapt, train = stages(tables, "en-sq", "batl-6")
    assert (pretrained["stage"], graft["sides"], adapt["adaptation"]["layers"]) == ("pretrained", ["target"], 6)
    assert train["settings"]["learning_rate"] == max(train["search"], key=lambda tried: tried["score"])["learning_rate"]
    assert [corpus.get("synthetic") for corpus in stages(tables, "sq-en", "batl-bt")[-1]["corpora"]] == [True, None]
