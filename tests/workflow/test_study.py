import re
import shutil
import subprocess

import pytest
import sacrebleu
import toy
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from tensorboard.util.tensor_util import make_ndarray

from graftmt.corpus.audit import audit
from graftmt.corpus.reading import pair_files, read_columns
from graftmt.model.folder import read_card
from studies import BIN, TINY, command, planned, run, scores, write_opus

PHASES = {"parent": {"steps": 300}, "hybrid": {"steps": 200}, "adapt": {"steps": 20, "learning_rate": 1e-4}}
STUDY = TINY | {
    "name": "toy",
    "mirror": "a mirror's folder",
    "corpora": {
        "es-en": {"opus": "Toy/v1", "dev": 30},
        "sq-en": {"files": ["my {own} $text.0", "my {own} $text.1"], "dev": 30, "test": 60},
    },
    "experiments": [{"child": "sq-en", "parent": "es-en"}],
    "methods": ["scratch", "original-tl", "htl", "mean-pc", "batl"],
    "threads": 1,
    "training": TINY["training"] | {"steps": 150} | PHASES,
}


@pytest.fixture(scope="module")
def done(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a study")
    write_opus(folder / STUDY["mirror"], "Toy/v1", ["es", "en"], toy.parallel(1500, "es", "en"))
    toy.write_pair(folder, "my {own} $text", toy.parallel(200, "sq", "en"))  # its English is all in the parent
    (folder / "output").write_text(run(folder, STUDY))
    return folder


def only(folder, pattern):
    (path,) = folder.glob(f"results/store/{pattern}-*")
    return path


def test_transfer_beats_scratch_and_the_floors(done):
    rows = scores(done, "toy")
    assert list(rows) == ["copy", "lookup", *STUDY["methods"]]
    assert {row["child"] for row in rows.values()} == {"sq-en"}
    for method in ("htl", "mean-pc", "batl"):
        assert float(rows[method]["bleu"]) > 20 + max(
            float(rows[name]["bleu"]) for name in ("copy", "lookup", "scratch")
        )
        assert float(rows[method]["p_bleu"]) < 0.01
        assert float(rows[method]["train_seconds"]) > float(rows[method]["parent_seconds"]) > 0


def test_it_shows_progress_and_ends_with_the_table(done):
    output = (done / "output").read_text()
    assert "step 300/300" in output
    assert "| sq-en" in output
    assert "graftmt translate results/toy/best/sq-en" in output
    assert {path.name for path in (done / "results/toy/tables").iterdir()} == {"main.md", "main.tsv", "main.tex"}


def test_the_best_model_gives_the_reported_score_wherever_it_is_put(done, tmp_path):
    model, (source, reference) = tmp_path / "model", pair_files(only(done, "hold_out/sq-en"), "test")
    shutil.copytree(done / "results/toy/best/sq-en", model)
    output = subprocess.run(
        [BIN / "graftmt", "translate", model], input=source.read_bytes(), capture_output=True
    ).stdout
    bleu = sacrebleu.corpus_bleu(output.decode().splitlines(), [reference.read_text().splitlines()]).score
    rows = scores(done, "toy").values()
    top = max(float(row["dev_bleu"]) for row in rows)
    assert f"{bleu:.2f}" in [row["bleu"] for row in rows if float(row["dev_bleu"]) == top]


@pytest.mark.parametrize("name", ["dev", "test"])
def test_no_training_text_holds_a_held_out_line(done, name):
    texts = [read_columns(*pair_files(only(done, f"split/{pair}"), "train")) for pair in ("es-en", "sq-en")]
    assert not audit(texts, *read_columns(*pair_files(only(done, "hold_out/sq-en"), name))).leaked


def test_a_second_run_does_nothing_even_if_files_were_touched(done):
    for path in (*done.glob("my *"), *done.glob("results/store/download/*/*")):
        path.touch()
    assert "Nothing to be done" in run(done, STUDY)
    for side in "01":
        shutil.copy(done / f"my {{own}} $text.{side}", done / f"moved.{side}")
    moved = {"sq-en": STUDY["corpora"]["sq-en"] | {"files": ["moved.0", "moved.1"]}}
    incidental = {"corpora": STUDY["corpora"] | moved, "training": STUDY["training"] | {"checkpoint_seconds": 5}}
    assert planned(done, STUDY | incidental) == {"best": 1}  # its card names the files


def test_the_report_stands_alone(done):
    page = (done / "results/toy/report.html").read_text()
    assert all(part in page for part in ("won on dev", "<svg", "0 of the 60 test pairs", "Left for training"))
    assert not re.search(r'(src|href)="[^#]', page)


def test_a_new_beam_or_method_trains_only_what_is_new(done):
    results = {"scores": 1, "table": 1, "best": 1, "summary": 1, "report_page": 1}
    assert planned(done, STUDY | {"decoding": {"beam": 2}}) == {"translate": 5, "score": 5} | results
    recipe = [{"set": {"adaptation": {"objectives": ["mlm"]}}}, {"use": "batl"}]
    added = STUDY | {"methods": [*STUDY["methods"], "no-gan"], "recipes": {"no-gan": recipe}}
    assert planned(done, added) == {"adapt": 1, "train": 1, "translate": 1, "score": 1} | results


def test_a_table_builds_only_what_it_needs(done):
    other = STUDY | {"seed": 2, "tables": {"small": {"methods": ["scratch"]}}}
    assert planned(done, other, "results/toy/tables/small.tex")["train"] == 1
    assert "did you mean 'results/toy/tables/main'" in run(done, STUDY, "results/toy/tables/mian.md", fails=True)


def test_a_later_child_uses_the_finished_parent(done, tmp_path):
    shutil.copytree(done / "results/toy/parents/es-en", tmp_path / "es-en")
    seen, new = toy.parallel(150, "ro", "en"), toy.parallel(100, "ro", "en", seed=7)
    toy.write_pair(tmp_path, "ro", [a + b for a, b in zip(seen, new, strict=True)])
    study = STUDY | {
        "corpora": {"ro-en": {"files": ["ro.0", "ro.1"], "dev": 15, "test": 25}},
        "experiments": [{"child": "ro-en", "parent_model": "es-en"}],
        "methods": ["mean-pc"],
    }
    run(tmp_path, study)
    assert only(tmp_path, "train/*").name.startswith("child-ro-en")
    assert float(scores(tmp_path, "toy")["mean-pc"]["bleu"]) > 50
    parent_text = read_columns(*pair_files(only(done, "split/es-en"), "train"))
    assert not audit([parent_text], *read_columns(*pair_files(only(tmp_path, "hold_out/ro-en"), "test"))).leaked


def test_if_one_system_writes_lower_case_all_are_scored_without_case(tmp_path):
    _, targets = toy.parallel(100, "sq", "en")
    toy.write_pair(tmp_path, "text", [[line.upper() for line in targets], [line.capitalize() for line in targets]])
    study = STUDY | {
        "corpora": {"sq-en": {"files": ["text.0", "text.1"], "dev": 10, "test": 10, "check": False}},
        "experiments": [{"child": "sq-en"}],
        "methods": ["scratch", "small"],
        "recipes": {"small": [{"set": {"text": {"lowercase": True}}}, {"use": "scratch"}]},
        "training": TINY["training"] | {"steps": 2},
    }
    run(tmp_path, study, "results/toy/scores.tsv")
    rows = scores(tmp_path, "toy")
    assert rows["copy"]["bleu"] == "100.00"
    assert ["case:lc" in row["bleu_signature"] for row in rows.values()] == [True] * 4


def test_tensorboard_shows_each_training(done):
    events = EventAccumulator(str(only(done, "curves/train-parent-es-en"))).Reload()
    curve = read_card(only(done, "train/parent-es-en"))["history"][-1]["curve"]
    shown = [(event.step, float(make_ndarray(event.tensor_proto))) for event in events.Tensors("dev_bleu")]
    assert shown == [(point["step"], pytest.approx(point["dev_bleu"])) for point in curve]


def test_snakemakes_own_report(done):
    run(done, STUDY, "--report", "snakemake.html")
    assert all(name in (done / "snakemake.html").read_text() for name in ("scores.tsv", "main.tsv", "report.html"))


def test_prune_removes_only_what_no_study_uses(done, tmp_path):
    def prune(*options):
        result = subprocess.run([BIN / "graftmt", "prune", *options], cwd=folder, capture_output=True, text=True)
        return result.stdout + result.stderr

    folder = shutil.copytree(done, tmp_path / "copy")
    fewer = STUDY | {"methods": ["scratch", "mean-pc"]}
    command(folder, fewer)
    (folder / "results/other").mkdir()
    assert "results/other is from a study that you did not name" in prune("study.yaml", "--delete")
    (folder / "results/other").rmdir()
    listed = [line.split()[-1] for line in prune("study.yaml").splitlines()[:-1]]
    assert str(only(folder, "adapt/source").relative_to(folder)) in listed
    assert all((folder / path).exists() for path in listed)
    prune("study.yaml", "--delete")
    assert not any((folder / path).exists() for path in listed)
    assert len(list(folder.glob("results/store/train/*"))) == len(list(folder.glob("results/store/curves/*"))) == 3
    assert set(planned(folder, fewer)) == {"scores", "table", "best", "summary", "report_page"}
