import copy
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import toy
import yaml

from graftmt.errors import UserError
from graftmt.study.plan import Plan
from graftmt.study.recipes import built_in
from graftmt.study.reference import reference
from graftmt.text.words import TextRules

ROOT = Path(__file__).parents[2]
STUDY = {
    "name": "t",
    "corpora": {
        pair: {"opus": "Tatoeba/v1"} for pair in ("es-en", "sq-en", "ro-en", "tr-zh", "az-zh", "en-es", "en-sq")
    },
    "experiments": [{"child": "sq-en", "parent": "es-en"}],
    "methods": ["scratch", "original-tl", "htl", "mean-pc", "batl"],
}


def plan(**changes):
    return Plan(copy.deepcopy(STUDY) | changes, Path("s.yaml"))


def paths(plan, rule, label=""):
    return {path for path, job in plan.jobs.items() if job.rule == rule and job.label.startswith(label)}


def chain(plan, method):
    job, jobs = next(system for system in plan.systems if system["method"] == method)["runs"][0]["model"], []
    while job:
        job, jobs = job.arguments.get("model"), [job, *jobs]
    return jobs


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"metods": []}, "s.yaml: unknown key 'metods'; did you mean 'methods'"),
        ({"training": {"child": {"epoch": 3}}}, "training.child: unknown key 'epoch'; did you mean 'epochs'"),
        ({"methods": ["hlt"]}, "unknown method 'hlt'; did you mean 'htl'"),
        ({"experiments": [{"child": "sq-eng"}]}, "unknown corpus 'sq-eng'; did you mean 'sq-en'"),
        ({"experiments": [{"child": "sq-en"}]}, "method 'original-tl' for sq-en: it needs the parent's text"),
        ({"experiments": [{"child": "sq-en", "parent": "tr-zh"}]}, "share neither source nor target"),
        ({"decoding": {"beam": "wide"}}, "decoding.beam: Input should be a valid integer.*not 'wide'"),
        ({"model": {"width": 30}}, "must be even and a multiple of the 4 heads"),
        ({"name": "../x"}, "name: String should match"),
        ({"tables": {"t": {"methods": ["batll"]}}}, "tables.t: unknown method 'batll'; did you mean 'batl'"),
        ({"experiments": [{"child": "en-sq", "parent": "en-es", "methods": "consist-tl"}]}, "the child's target"),
        ({"methods": ["a"], "recipes": {"a": [{"use": "a"}]}}, "uses itself"),
        ({"methods": ["a"], "recipes": {"a": [{"use": "parent"}, "adapt"]}}, "adapt must follow"),
        ({"methods": ["a"], "recipes": {"a": [{"set": {"model": {"with": 8}}}]}}, "set.model: .*did you mean 'width'"),
        ({"corpora": STUDY["corpora"] | {"sq-en": {"files": ["no.sq", "no.en"]}}}, "cannot read no.sq"),
        ({"corpora": STUDY["corpora"] | {"sq-en": {}}}, "exactly one of file, files, opus and gettext"),
    ],
)
def test_a_faulty_study_fails_before_any_job(changes, message):
    with pytest.raises(UserError, match=message):
        plan(**changes)


def test_the_chains():
    labels = {method: [f"{job.rule} {job.label}" for job in chain(plan(), method)] for method in ("htl", "batl")}
    parent = ["graft new-es-en", "train parent-es-en"]
    assert labels["htl"] == [*parent, "graft spelling-sq-en", "train hybrid-sq-en", "train child-sq-en"]
    assert labels["batl"] == [*parent, "graft mean-pc-sq-en", "adapt source-sq-en", "train child-sq-en"]
    reverse = plan(experiments=[{"child": "en-sq", "parent": "en-es"}])
    assert chain(reverse, "batl")[-2].arguments["side"] == "target"


@pytest.mark.parametrize(
    "changes",
    [
        {"decoding": {"beam": 9}},
        {"methods": list(built_in().keys() & {"htl", "parent", "many-to-one"})},
        {"name": "other", "threads": 7, "mirror": "/somewhere", "seeds": 3},
        {"training": {"child": {"epochs": 2}}, "adaptation": {"layers": 2}},
        {"experiments": [*STUDY["experiments"], {"child": "az-zh", "parent": "tr-zh"}]},
    ],
)
def test_the_parent_is_left_alone(changes):
    assert len(paths(plan(), "train", "parent-es")) == 1
    assert paths(plan(**changes), "train", "parent-es") == paths(plan(), "train", "parent-es")


def test_a_change_reruns_only_what_lies_downstream():
    def new_rules(**changes):
        return {job.rule for path, job in plan(**changes).jobs.items() if path not in plan().jobs}

    assert new_rules(decoding={"beam": 9}) == {"translate", "score"}
    assert new_rules(adaptation={"turn": 3}) == {"adapt", "train", "translate", "score"}
    assert new_rules(subwords={"size": 999}) == {"subwords", "graft", "adapt", "train", "translate", "score"}
    assert not new_rules(decoding={"beam": 4}, model=None)


def test_a_shared_parent_stays_clear_of_all_its_children():
    both = plan(experiments=[{"child": child, "parent": "es-en"} for child in ("sq-en", "ro-en")])
    (text,) = (both.jobs[path] for path in paths(both, "split", "es-en"))
    assert {job.label for job in text.arguments["others"]} == {"sq-en", "ro-en"}


def test_seeds_repeat_the_childs_stages_with_other_draws():
    repeated = plan(seeds=3, methods=["htl"])
    assert [len(paths(repeated, "train", phase)) for phase in ("parent", "hybrid", "child")] == [1, 3, 3]
    assert len({repeated.jobs[path].lineage for path in paths(repeated, "train")}) == 7


def test_phase_settings_override_common_ones():
    jobs = chain(plan(training={"epochs": 7, "dropout": 0.05, "hybrid": {"epochs": 2}}), "htl")
    settings = [job.arguments["settings"] for job in jobs if job.rule == "train"]
    assert [(each.epochs, each.dropout) for each in settings] == [(7, 0.05), (2, 0.05), (7, 0.05)]


def test_a_local_corpus_is_known_by_its_content(tmp_path):
    def model(name, lines):
        files = list(map(str, toy.write_pair(tmp_path, name, [lines, lines])))
        return chain(plan(corpora=STUDY["corpora"] | {"sq-en": {"files": files}}), "scratch")[-1]

    first, moved, resaved = model("a", ["x"]), model("b", ["x"]), model("a", ["x\r"])
    assert first.path == moved.path != resaved.path
    assert first.lineage == resaved.lineage


def test_a_model_named_in_a_recipe_guards_the_split_too(parent_folder):
    recipe = [{"pretrained": str(parent_folder)}, {"train": {"corpora": ["child"], "phase": "child"}}]
    planned = plan(methods=["mine"], recipes={"mine": recipe})
    (held_out,) = paths(planned, "hold_out", "sq-en")
    assert planned.jobs[held_out].arguments["models"] == chain(planned, "mine")[:1]


def test_a_finished_parent_in_lower_case_has_all_of_its_childs_systems_scored_so(parent, tmp_path):
    replace(parent, target=replace(parent.target, rules=TextRules(lowercase=True))).save(tmp_path)
    first = {"child": "ro-en", "parent_model": str(tmp_path)}
    planned = plan(experiments=[first, *STUDY["experiments"]], methods=["scratch", "mean-pc"])
    scores = (planned.jobs[path] for path in paths(planned, "score"))
    assert {(job.label, "lowercase" in job.arguments) for job in scores} == {("ro-en", True), ("sq-en", False)}


def test_a_table_needs_only_its_own_systems():
    table = plan(tables={"t": {"methods": ["mean-pc"]}}).job("results/t/tables/t").arguments
    assert [system["method"] for system in table["shown"] + table["baselines"]] == ["mean-pc", "scratch"]


@pytest.mark.parametrize("file", [ROOT / "config.yaml", *ROOT.glob("studies/*.yaml")], ids=lambda file: file.stem)
def test_every_bundled_study_plans(file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my-text.xlsx").touch()
    assert paths(Plan(yaml.safe_load(file.read_bytes()), file), "train")


def test_the_settings_page_is_current():
    assert (ROOT / "docs/settings.md").read_text() == reference(), "run `make docs`"


def test_planning_imports_no_heavy_library():
    script = "import sys, yaml, graftmt.study.plan as p; p.Plan(yaml.safe_load(open('config.yaml')), p.Path())"
    script += "; print(*sys.modules)"
    modules = subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True
    ).stdout
    assert not {"torch", "numba", "ctranslate2"} & set(modules.split())


def test_a_child_a_method_and_an_experiment_change_settings_in_that_order():
    def steps(**options):
        return {"training": {"child": options}}

    corpora = STUDY["corpora"] | {"sq-en": {"opus": "Tatoeba/v1", "set": steps(steps=1, warmup=1, patience=1)}}
    experiments = [{"child": "sq-en", "parent": "es-en", "set": steps(patience=3)}]
    changed = plan(corpora=corpora, for_method={"htl": steps(warmup=2, patience=2)}, experiments=experiments)
    for method, expected in {"htl": (1, 2, 3), "batl": (1, 1, 3)}.items():
        settings = chain(changed, method)[-1].arguments["settings"]
        assert (settings.steps, settings.warmup, settings.patience) == expected
    assert paths(changed, "train", "parent") == paths(plan(), "train", "parent")
