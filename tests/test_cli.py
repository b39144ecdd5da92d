import json
import subprocess
import sys
from pathlib import Path

import pytest
import sacrebleu
import toy

SOURCES, TARGETS = toy.parallel(120, "es", "en", seed=5, lengths=(4, 7))


def graftmt(*arguments, text=b"", fails=False):
    result = subprocess.run([Path(sys.executable).with_name("graftmt"), *arguments], input=text, capture_output=True)
    assert result.returncode == fails, result.stderr
    assert b"Traceback" not in result.stderr
    return (result.stderr if fails else result.stdout).decode()


def test_translate(parent_folder, tmp_path):
    text = f"{SOURCES[0]}\r\n\r\n-\r\n{SOURCES[1]}".encode("utf-16")
    assert graftmt("translate", parent_folder, text=text) == f"{TARGETS[0]}\n\n-\n{TARGETS[1]}\n"
    assert "standard input, line 2" in graftmt("translate", parent_folder, text=b"ok\ncaf\xe9\n", fails=True)
    assert "is not a model folder" in graftmt("translate", tmp_path, fails=True)


def test_translate_answers_each_line_before_the_next_arrives(parent_folder):
    command = [Path(sys.executable).with_name("graftmt"), "translate", parent_folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as process:
        for source, target in zip(SOURCES[:2], TARGETS, strict=False):
            print(source, file=process.stdin)
            assert process.stdout.readline() == f"{target}\n"


def test_normalize():
    assert graftmt("normalize", "--lang", "uz", "--romanize", text="Салом,  o'g'il\n\n".encode()) == "Salom, oʻgʻil\n\n"
    assert "ar, fa, ug, uz" in graftmt("normalize", "--lang", "ru", "--romanize", fails=True)


def test_score(tmp_path):
    def damaged(name, words):
        return toy.write(tmp_path / name, [" ".join(line.split()[words:]) for line in TARGETS])

    reference, files = (
        damaged("ref", 0),
        [damaged(*each) for each in (("base", 1), ("copy", 1), ("good", 0), ("bad", 2))],
    )
    rows = json.loads(graftmt("score", "--lang", "en", "--ref", reference, *files, "--json"))
    assert [row["system"] for row in rows] == list(map(str, files))
    assert rows[0]["bleu"] == sacrebleu.corpus_bleu(files[0].read_text().splitlines(), [TARGETS]).score
    assert [row["p_bleu"] for row in rows] == [None, 1, pytest.approx(1 / 10_001), pytest.approx(1 / 10_001)]
    assert [row["better"] for row in rows] == [False, False, True, False]
    assert "tok:13a" in graftmt("score", "--lang", "en", "--ref", reference, files[0])
    short = toy.write(tmp_path / "short", TARGETS[1:])
    assert "short has 119" in graftmt("score", "--lang", "en", "--ref", reference, short, fails=True)


def test_chinese_is_never_scored_as_words(tmp_path):
    file = toy.write(tmp_path / "zh", ["我今天去学校上课。"])
    assert "try --lang zh" in graftmt("score", "--lang", "en", "--ref", file, file, fails=True)
    found = json.loads(graftmt("audit", "--train", file, file, "--test", file, file, "--json"))
    assert found["lookup_bleu"] == pytest.approx(100)


def test_audit(tmp_path):
    train = toy.write_pair(tmp_path, "train", [SOURCES[:100], TARGETS[:100]])
    test = toy.write_pair(tmp_path, "test", [[f"{line.upper()}!" for line in SOURCES[90:]], TARGETS[90:]])
    found = json.loads(graftmt("audit", "--train", *train, "--test", *test, "--lang", "en", "--json"))
    assert (found["test_pairs"], found["leaked_pairs"]) == (30, 10)
    assert 25 < found["lookup_bleu"] < 50
    assert "10 of 30 test pairs" in graftmt("audit", "--train", *train, "--test", *test)


def test_an_unknown_study_is_named():
    assert "did you mean 'demo'" in graftmt("run", "dem", fails=True)
