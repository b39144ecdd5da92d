"""Every job of the two paper-scale studies and of the later methods, shrunk, on generated archives.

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

from graftmt.corpus.reading import pair_files, read_columns
from graftmt.jobs.records import read_record
from graftmt.jobs.running import run_task
from graftmt.model.folder import read_card
from graftmt.study.plan import Plan
from graftmt.study.settings import PHASE_DEFAULTS
from studies import TINY, planned, write_opus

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


def run_all(study):
    plan = Plan(study, Path("study.yaml").resolve())
    assert sum(planned(Path.cwd(), study).values()) == len(plan.jobs)
    order = TopologicalSorter({path: [each.path for each in job.inputs] for path, job in plan.jobs.items()})
    for path in order.static_order():
        run_task(json.loads(plan.jobs[path].task()))
    assert planned(Path.cwd(), study) == {}
    return plan


@pytest.fixture
def complete(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GRAFTMT_MIRROR", "mirror")

    def run(name, **changes):
        study = shrunk(name, tmp_path, **changes)
        run_all(study)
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


def test_graft_and_consist_tl(tmp_path, monkeypatch):
    """With a parent of new target text, one with none, and one that shares only the source."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GRAFTMT_MIRROR", "mirror")
    seeds = {"es-en": 1, "sq-en": 2, "tr-zh": 3, "az-zh": 3, "en-es": 4, "en-sq": 5}
    for pair, seed in seeds.items():
        write_opus(tmp_path / "mirror", f"T{seed}/v1", pair.split("-"), text(150, pair.split("-"), seed))
    corpora = {pair: {"opus": f"T{seed}/v1", "dev": 4, "test": 4} for pair, seed in seeds.items()}
    experiments = [{"child": child, "parent": parent} for parent, child in zip(*[iter(seeds)] * 2, strict=True)]
    experiments[0]["methods"] = ["graft", "graft-fixed-penalty", "graft-bt", "mean-pc-htl", "consist-tl"]
    study = TINY | {"name": "t", "corpora": corpora, "experiments": experiments, "methods": ["graft"]}
    plan = run_all(study | {"training": BRIEF, "decoding": {"beam": 2, "length_penalty": 0.1}})
    tables = Path("results/t/tables")
    sizes = {
        child: [corpus["pairs"] for corpus in stages(tables, child, "graft")[-1]["corpora"]]
        for child in ("sq-en", "az-zh", "en-sq")
    }
    assert sizes["sq-en"][0] > 100
    assert (sizes["az-zh"][0], len(sizes["en-sq"])) == (0, 1)
    (glosses,) = Path("results/store/gloss").glob("sq-en-*")
    words = dict(zip(toy.lexicon("en"), toy.lexicon("sq"), strict=True))
    sources, targets = read_columns(*pair_files(glosses, "train"))
    assert sources == [" ".join(map(words.get, line.split())) for line in targets]
    penalties = {
        system["method"]: read_record(Path(system["runs"][0]["score"].arguments["output_of"].path))["decoding"]
        for system in plan.systems
        if system["child"] == "sq-en" and system["method"].startswith("graft")
    }
    assert penalties["graft-fixed-penalty"] == {"beam": 2, "length_penalty": 0.1}
    assert penalties["graft"]["length_penalty"] >= 0.6
    history = [(stage["stage"], bool(stage.get("shared"))) for stage in stages(tables, "sq-en", "consist-tl")]
    assert history[2:] == [("reverse parent", True), ("retell", False), ("train", False)]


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
