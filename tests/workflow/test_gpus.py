import os
import subprocess
import sys

import pytest
import toy

from graftmt.model.folder import read_card
from studies import TINY, run

CLAIM = """
import os, sys
from graftmt.study.gpus import claim_gpus
with claim_gpus(int(sys.argv[1])):
    print(os.environ["CUDA_VISIBLE_DEVICES"], flush=True)
    sys.stdin.read()
"""


def test_jobs_get_their_own_gpus_and_wait_for_them(tmp_path):
    def claim(count):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        visible = os.environ | {"CUDA_VISIBLE_DEVICES": "4,5,7"}
        return subprocess.Popen([sys.executable, "-c", CLAIM, str(count)], cwd=tmp_path, env=visible, **pipes)

    with claim(1) as first:
        assert first.stdout.readline() == "4\n"
        with claim(2) as second:
            assert second.stdout.readline() == "5,7\n"
            with claim(1) as third:
                with pytest.raises(subprocess.TimeoutExpired):
                    third.wait(1)
                second.kill()
                assert third.stdout.readline() in ("5\n", "7\n")


def test_two_processes_match_the_loss_of_one(tmp_path, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    study = TINY | {
        "name": "toy",
        "corpora": {"sq-en": {"files": ["../sq.0", "../sq.1"], "dev": 20, "test": 20, "check": False}},
        "experiments": [{"child": "sq-en"}],
        "methods": ["scratch"],
        "threads": 1,
        "training": TINY["training"] | {"steps": 40, "validate_every": 10, "dropout": 0, "learning_rate": 0.003},
    }
    toy.write_pair(tmp_path, "sq", toy.parallel(300, "sq", "en", lengths=(1, 20)))
    curves = []
    for gpus in (1, 2):
        (folder := tmp_path / str(gpus)).mkdir()
        assert run(folder, study | {"gpus": gpus}, "--until", "train").count("step 40/40") == 1
        (model,) = folder.glob("results/store/train/*")
        curves.append([point[name] for point in read_card(model)["history"][0]["curve"] for name in LOSSES])
    assert curves[1] == pytest.approx(curves[0], rel=1e-3)
    assert curves[0][-1] < curves[0][1] - 0.3
    broken = study | {"gpus": 2, "training": study["training"] | {"learning_rate": 1e30}}
    assert "error: the loss has not been finite" in run(folder, broken, "--until", "train", fails=True)


LOSSES = ("train_loss", "dev_loss")
