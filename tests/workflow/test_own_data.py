import subprocess

import openpyxl
import pytest
import toy
import yaml

from graftmt.model.folder import read_card
from graftmt.training.settings import Training
from graftmt.training.sizing import shape_for, with_length
from studies import BIN, run, scores, write_opus


def graftmt(folder, *arguments):
    result = subprocess.run([BIN / "graftmt", *arguments], cwd=folder, capture_output=True, text=True)
    return result.stdout + result.stderr


def test_the_template_takes_a_spreadsheet_and_a_test_file(tmp_path):
    assert "graftmt run my-study.yaml" in graftmt(tmp_path, "new")
    study = yaml.safe_load((tmp_path / "my-study.yaml").read_bytes())
    book = openpyxl.Workbook()
    for row in [("English", "Albanian"), *zip(*toy.parallel(220, "en", "sq", lengths=(3, 4)), strict=True)]:
        book.active.append(row)
    book.save(tmp_path / "my-text.xlsx")
    sources, targets = toy.parallel(25, "sq", "en", seed=3)
    toy.write(tmp_path / "test.csv", map(";".join, zip(sources, targets, strict=True)))
    write_opus(tmp_path / "mirror", "Tatoeba/v2022-03-03", ["es", "en"], toy.parallel(300, "es", "en", seed=1))
    study["corpora"]["sq-en"]["test"] = "test.csv"
    run(tmp_path, study | {"mirror": "mirror", "threads": 1, "methods": ["scratch"], "training": {"batch_tokens": 512}})
    assert scores(tmp_path, "my-study")["scratch"]["test_pairs"] == "25"
    (references,) = tmp_path.glob("results/store/hold_out/sq-en-*/test.target.txt")
    assert references.read_text().splitlines() == targets
    card = read_card(tmp_path / "results/my-study/best/sq-en")
    assert card["architecture"]["width"] == 128
    assert 200 <= card["history"][0]["settings"]["steps"] < 1000


def test_a_study_is_never_overwritten_and_bad_yaml_is_placed(tmp_path):
    (tmp_path / "my-study.yaml").write_text("name: a\ncorpora:\n\tsq-en: {}\n")
    assert "my-study.yaml: File exists" in graftmt(tmp_path, "new")
    assert '"my-study.yaml", line 3' in graftmt(tmp_path, "run", "my-study.yaml")


def test_sizes_worked_by_hand():
    assert [shape_for(pairs).width for pairs in (5000, 130_000, 1_000_000)] == [128, 192, 256]
    settings = Training(batch_tokens=1000)
    assert with_length(settings, "scratch", [50_000]).steps == 1500
    assert with_length(settings, "hybrid", [9_000_000, 50_000]).steps == 2000
    assert with_length(settings, "parent", [250_000, 250_000]).steps == pytest.approx(2500, rel=0.01)
    assert with_length(settings, "child", [100]).steps == 200
