import re
from pathlib import Path

import pytest
import yaml

from studies import run

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("options", [["--profile", "slurm"], ["--profile=slurm"]])
def test_the_slurm_profile_gives_each_training_one_gpu(tmp_path, options):
    demo = yaml.safe_load((ROOT / "config.yaml").read_bytes())
    output = run(tmp_path, demo, "--dry-run", *options)
    resources = dict(re.findall(r"(?ms)^rule (\w+):.*?resources: (.*?)$", output))
    assert all(part in resources[rule] for rule in ("train", "adapt") for part in ("gpu=1", "mem_mb=", "runtime="))
    assert "gpu" not in resources["clean"]


def test_the_download_target_only_fetches(tmp_path):
    output = run(tmp_path, yaml.safe_load((ROOT / "config.yaml").read_bytes()), "download", "--dry-run")
    assert dict(re.findall(r"(?m)^(\w+) +(\d+)$", output)) == {"fetch": "5", "download": "1", "total": "6"}
