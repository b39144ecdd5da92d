import errno
import os
import random
import shutil
import signal
import subprocess
import time
from pathlib import Path

import psutil
import pytest
import torch
import toy

from graftmt.errors import explain
from studies import TINY, command, run, scores

STUDY = TINY | {
    "name": "toy",
    "corpora": {"sq-en": {"files": ["sq.0", "sq.1"], "dev": 20, "test": 20}},
    "experiments": [{"child": "sq-en"}],
    "methods": ["scratch"],
    "threads": 1,
    "training": TINY["training"] | {"steps": 600, "patience": 99, "checkpoint_seconds": 0},
}


def start(folder, study):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.Popen(command(folder, study), cwd=folder, start_new_session=True, **pipes)


def outcome(folder):
    rows = [{key: row[key] for key in row if "seconds" not in key} for row in scores(folder, "toy").values()]
    return rows, [(folder / row["model"] / "weights.safetensors").read_bytes() for row in rows if row["model"]]


def test_twenty_kills_change_no_score(tmp_path):
    toy.write_pair(tmp_path, "sq", toy.parallel(200, "sq", "en"))
    toy.write_pair(tmp_path, "es", toy.parallel(600, "es", "en", seed=1))
    study = STUDY | {
        "corpora": STUDY["corpora"] | {"es-en": {"files": ["es.0", "es.1"], "dev": 20, "check": False}},
        "experiments": [{"child": "sq-en", "parent": "es-en"}],
        "methods": ["batl"],
        "training": STUDY["training"] | {"steps": 200, "validate_every": 20, "adapt": {"learning_rate": 1e-4}},
    }
    run(tmp_path, study)
    unbroken, draw, kills, seen = outcome(tmp_path), random.Random(0), 0, ""
    shutil.rmtree(tmp_path / "results")
    while kills < 20:
        with start(tmp_path, study) as process:
            # Waiting for reports of progress first spreads the kills over the run, however fast the machine is.
            reports = (line for line in process.stdout if " s: " in line or "Finished job" in line or "resum" in line)
            seen += "".join(next(reports, "") for _ in range(draw.randint(0, 4)))
            time.sleep(draw.uniform(0, 0.4))
            if process.poll() is None:
                kills += 1
                (os.killpg if kills % 4 else os.kill)(process.pid, signal.SIGKILL)  # the second leaves jobs running
        if process.returncode != -signal.SIGKILL:
            assert (process.returncode, outcome(tmp_path)) == (0, unbroken)
            shutil.rmtree(tmp_path / "results")
    run(tmp_path, study)
    assert outcome(tmp_path) == unbroken
    assert "resuming at step" in seen


def test_a_killed_job_a_second_run_and_a_damaged_checkpoint_are_explained(tmp_path):
    toy.write_pair(tmp_path, "sq", toy.parallel(500, "sq", "en"))
    study = STUDY | {"training": STUDY["training"] | {"steps": 100_000, "epochs": 100_000}}
    with start(tmp_path, study) as process:
        while not (checkpoints := list(tmp_path.glob("results/store/unfinished/*/checkpoint.safetensors"))):
            assert process.poll() is None
            time.sleep(0.05)
        assert "another run is using results/" in run(tmp_path, study, fails=True)
        for child in psutil.Process(process.pid).children(recursive=True):
            if "--gpus=1" in child.cmdline():
                child.kill()  # as the system does when memory runs out
        assert "error: killed, most likely for want of memory" in process.stdout.read().splitlines()[-1]
    checkpoints[0].write_bytes(checkpoints[0].read_bytes()[:-9])
    assert "is damaged" in run(tmp_path, study, fails=True)
    # A changed vocabulary must not meet the checkpoint.
    other = STUDY | {"subwords": {"size": 400}, "training": TINY["training"] | {"steps": 5}}
    assert "resuming" not in run(tmp_path, other, "results/toy/best/sq-en")


def test_bad_input_gives_one_clear_message(tmp_path):
    toy.write_pair(tmp_path, "sq", [["a", "b"], ["x", "", "y"]])
    output = run(tmp_path, STUDY, fails=True)
    assert "error: unequal line counts: sq.0 has 2, sq.1 has 3" in output.splitlines()[-1]
    assert "graftmt.jobs" not in output
    assert "error: study.yaml: methods: unknown method 'scrach'" in run(
        tmp_path, STUDY | {"methods": "scrach"}, fails=True
    )


def test_a_full_disk_and_full_memory_are_worded():
    with pytest.raises(OSError, match="No space") as disk:
        Path("/dev/full").write_text("x")
    assert disk.value.errno == errno.ENOSPC
    assert explain(disk.value).startswith("the disk is full")
    with pytest.raises(RuntimeError) as memory:
        torch.empty(2**60, dtype=torch.uint8)
    assert "training.batch_tokens" in explain(memory.value)
    assert explain(KeyError("a bug")) is None
