import os
import signal
import subprocess
import time

import toy

from studies import TINY, command, run

STUDY = TINY | {
    "name": "toy",
    "corpora": {"sq-en": {"files": ["sq.0", "sq.1"], "dev": 20, "test": 20}},
    "experiments": [{"child": "sq-en"}],
    "methods": ["scratch"],
    "threads": 1,
    "training": TINY["training"] | {"steps": 600, "patience": 99, "checkpoint_seconds": 0},
}


def test_a_killed_run_goes_on_to_the_same_weights(tmp_path):
    killed, unbroken = folders = [tmp_path / "killed", tmp_path / "unbroken"]
    for folder in folders:
        folder.mkdir()
        toy.write_pair(folder, "sq", toy.parallel(500, "sq", "en"))
    run(unbroken, STUDY)
    with subprocess.Popen(
        command(killed, STUDY), cwd=killed, stderr=subprocess.DEVNULL, start_new_session=True
    ) as process:
        while not list(killed.glob("results/store/unfinished/*/checkpoint.safetensors")):
            assert process.poll() is None
            time.sleep(0.02)
        os.killpg(process.pid, signal.SIGKILL)
    # A changed vocabulary must not meet the checkpoint.
    other = STUDY | {"subwords": {"size": 400}, "training": TINY["training"] | {"steps": 5}}
    assert "resuming" not in run(killed, other)
    assert "resuming at step" in run(killed, STUDY)
    first, second = ((folder / "results/toy/best/sq-en/weights.safetensors").read_bytes() for folder in folders)
    assert first == second
    assert not list(killed.glob("results/store/unfinished/*"))


def test_bad_input_gives_one_clear_message(tmp_path):
    toy.write_pair(tmp_path, "sq", [["a", "b"], ["x", "", "y"]])
    assert "error: unequal line counts: sq.0 has 2, sq.1 has 3" in run(tmp_path, STUDY, fails=True)
    assert "error: study.yaml: methods: unknown method 'scrach'" in run(
        tmp_path, STUDY | {"methods": "scrach"}, fails=True
    )
