"""Running whole studies on toy corpora, as a user would."""

import csv
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import toy
import yaml

BIN = Path(sys.executable).parent
TINY = {
    "subwords": {"size": 600, "letters_per_piece": 0},
    "model": toy.SHAPE.model_dump(),
    "training": {"batch_tokens": 256, "learning_rate": 0.01, "precision": "fp32", "validate_every": 100},
}


def write_opus(mirror, release, langs, sides):
    pair = "-".join(sorted(langs))
    path = mirror / f"object.pouta.csc.fi/OPUS-{release}/moses/{pair}.txt.zip"
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for lang, lines in zip(langs, sides, strict=True):
            archive.writestr(f"{release.partition('/')[0]}.{pair}.{lang}", "".join(f"{line}\n" for line in lines))


def command(folder, study, *options):
    (folder / "study.yaml").write_text(yaml.safe_dump(study, sort_keys=False))
    return [BIN / "graftmt", "run", "study.yaml", "--cores", "2", *options]


def run(folder, study, *options, fails=False):
    result = subprocess.run(command(folder, study, *options), cwd=folder, capture_output=True, text=True)
    assert bool(result.returncode) == fails, result.stderr
    assert "Traceback" not in result.stderr
    return result.stdout + result.stderr


def planned(folder, study, *targets):
    """How many jobs of each rule a run would start."""
    counts = dict(re.findall(r"(?m)^(\w+) +(\d+)$", run(folder, study, *targets, "--dry-run")))
    return {rule: int(count) for rule, count in counts.items() if rule not in ("all", "total")}


def scores(folder, name):
    with (folder / f"results/{name}/scores.tsv").open() as stream:
        return {row["method"]: row for row in csv.DictReader(stream, delimiter="\t")}
