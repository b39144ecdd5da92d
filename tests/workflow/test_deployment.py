"""Installing, conda and a real SLURM. These take long, use the committed tree, and reach PyPI and conda-forge."""

import os
import re
import shutil
import subprocess
import sys
import time
import tomllib
from pathlib import Path

import pytest
import toy
import yaml

from studies import TINY, run, scores

ROOT = Path(__file__).parents[2]
deployment = pytest.mark.deployment


def call(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout + result.stderr


def install(folder, source):
    call(sys.executable, "-m", "venv", folder)
    call(folder / "bin/pip", "install", "--no-compile", "--constraint", ROOT / "envs/constraints.txt", source)
    return folder


def package(environment):
    (root,) = environment.glob("lib/*/site-packages/graftmt")
    files = (file for file in root.rglob("*") if file.is_file() and "__pycache__" not in file.parts)
    return {file.relative_to(root): file.read_bytes() for file in files}


@pytest.fixture(scope="module")
def from_a_wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    call("git", "clone", ROOT, folder / "tree")
    call(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, folder / "tree")
    shutil.rmtree(folder / "tree")
    return install(folder / "environment", next(folder.glob("*.whl")))


@pytest.fixture
def cluster(tmp_path_factory):
    if not shutil.which("slurmctld") or os.geteuid():
        pytest.skip("needs root, slurm-wlm and munge")
    folder = tmp_path_factory.mktemp("slurm")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([ROOT / "tests/slurm.sh", folder], **pipes) as script:
        assert script.stdout.readline() == "ready\n"
        yield os.environ | {"SLURM_CONF": str(folder / "slurm.conf"), "PATH": f"{folder}/bin:{os.environ['PATH']}"}


@deployment
def test_a_wheel_runs_the_demo_on_slurm_and_a_cancelled_training_resumes(from_a_wheel, cluster, tmp_path):
    graftmt = from_a_wheel / "bin/graftmt"
    call(graftmt, "run", "demo", "download", cwd=tmp_path)
    brisk = ["--slurm-init-seconds-before-status-checks=3", "--seconds-between-status-checks=3"]
    small = ["--set-threads", "train=1", "adapt=1", "translate=1"]
    command = [graftmt, "run", "--profile", "slurm", "--slurm-status-command=squeue", *brisk, *small]
    offline = cluster | {"PIP_NO_INDEX": "1"}
    with (tmp_path / "log").open("w") as log, subprocess.Popen(command, cwd=tmp_path, env=offline, stderr=log) as main:
        while not (saved := list(tmp_path.glob("results/store/unfinished/*/checkpoint.safetensors"))):
            assert main.poll() is None, (tmp_path / "log").read_text()
            time.sleep(0.5)
        name = saved[0].parent.name.removeprefix("train-")
        queue = call("squeue", "--noheader", "--format", "%i %k", env=cluster)
        (job,) = [line.split()[0] for line in queue.splitlines() if name in line]
        assert "gpu:1" in call("scontrol", "show", "job", job, env=cluster)
        call("scancel", job, env=cluster)
    assert main.returncode == 0, (tmp_path / "log").read_text()
    assert "resuming at step" in (tmp_path / f"results/store/logs/train/{name}.log").read_text()
    rows = scores(tmp_path, "demo")
    assert float(rows["htl"]["bleu"]) > float(rows["scratch"]["bleu"]) + 4


@deployment
def test_a_git_address_installs_the_same_package(from_a_wheel, tmp_path):
    environment = install(tmp_path / "environment", f"git+{ROOT.as_uri()}")
    assert package(environment) == package(from_a_wheel)
    (empty := tmp_path / "empty").mkdir()
    assert re.search(r"(?m)^train +\d+$", call(environment / "bin/graftmt", "run", "--dry-run", cwd=empty))
    assert "kept" in call(environment / "bin/graftmt", "run", "--until", "clean", cwd=empty)


@deployment
@pytest.mark.skipif(not shutil.which("conda"), reason="needs conda")
def test_jobs_run_in_the_conda_environment(tmp_path):
    toy.write_pair(tmp_path, "sq", toy.parallel(300, "sq", "en"))
    study = TINY | {
        "name": "toy",
        "corpora": {"sq-en": {"files": ["sq.0", "sq.1"]}},
        "experiments": [{"child": "sq-en", "methods": "scratch"}],
        "threads": 1,
        "training": TINY["training"] | {"steps": 20},
    }
    run(tmp_path, study, "--sdm", "conda", "--until", "train")
    assert len(list(tmp_path.glob("results/store/train/*/weights.safetensors"))) == 1
    (python,) = tmp_path.glob(".snakemake/conda/*/bin/python")
    assert call(python, "-P", "-c", "import graftmt, torch; print(torch.__file__)").startswith(str(tmp_path))


def test_the_conda_environment_pins_each_dependency_as_tested():
    def name(requirement):
        return re.split(r"[\[=>]", requirement)[0].lower()

    needed = {name(each) for each in tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]}
    tested = (ROOT / "envs/constraints.txt").read_text().lower().splitlines()
    pinned = yaml.safe_load((ROOT / "envs/graftmt.yaml").read_text())["dependencies"][-1]["pip"]
    assert {each for each in needed if each != "pip" and "snakemake" not in each} <= set(map(name, pinned))
    assert all(re.sub(r"\[.*\]", "", each) in tested for each in pinned)
