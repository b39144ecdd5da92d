"""What the benchmarks share: peers' environments, measured subprocesses, and the printed result."""

import argparse
import ctypes.util
import json
import os
import platform
import re
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
WORK = HERE / ".work"
BIN = Path(sys.executable).parent
if (_mirror := os.environ.get("GRAFTMT_MIRROR")) and "://" not in _mirror:  # commands run in other folders
    os.environ["GRAFTMT_MIRROR"] = str(Path(_mirror).resolve())
CORES = len(os.sched_getaffinity(0))
PEERS = {
    "eole": ["torch==2.13.0", "eole==0.6.4", "aiohttp"],
    "transformers": [
        "torch==2.13.0",
        "transformers==5.27.1",
        "accelerate==1.16.0",
        "ctranslate2==4.9.5",
        "sentencepiece",
    ],
    "opusfilter": ["opusfilter==3.3.1"],
}


@dataclass(frozen=True)
class Finished:
    seconds: float
    megabytes: float  # peak resident memory
    output: str
    log: str  # standard error

    @property
    def json(self) -> Any:
        """The last line of output that is a JSON object."""
        return json.loads([line for line in self.output.splitlines() if line.startswith('{"')][-1])


def peer(name: str) -> Path:
    """The `bin` folder of a peer's own environment, which is installed on first use."""
    folder = WORK / "envs" / name
    if not (folder / "installed").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin/pip", "install", "--quiet", *PEERS[name]], check=True, stdout=sys.stderr)
        (folder / "installed").touch()
    return folder / "bin"


def tcmalloc() -> dict[str, str]:
    """PyTorch peers are up to twice as fast with this allocator, so they are never timed without it."""
    library = ctypes.util.find_library("tcmalloc_minimal")
    if not library:
        sys.exit("the peers need tcmalloc to be at their best: install libtcmalloc-minimal4")
    return {"LD_PRELOAD": library}


def measure(
    command: Sequence[object], env: Mapping[str, str] | None = None, text: Path | None = None, folder: Path = WORK
) -> Finished:
    """Run a command to its end, with the file `text` as its input."""
    environment = os.environ | {"OMP_NUM_THREADS": str(CORES)} | dict(env or {})
    with (text or Path(os.devnull)).open("rb") as stdin, (WORK / "stderr.log").open("w+") as stderr:
        started = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), stdin=stdin, stdout=subprocess.PIPE, stderr=stderr, cwd=folder, env=environment
        )
        assert process.stdout
        output = process.stdout.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        stderr.seek(0)
        log = stderr.read()
        if status:
            sys.exit(f"{command[0]} failed:\n{output[-2000:]}{log[-4000:]}")
    return Finished(seconds, usage.ru_maxrss / 1024, output, log)


def parser(description: str | None) -> argparse.ArgumentParser:
    WORK.mkdir(exist_ok=True)
    result = argparse.ArgumentParser(description=description)
    result.add_argument("--json", action="store_true", help="print one JSON object")
    return result


def report(figures: Mapping[str, Any], as_json: bool) -> None:
    chip = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    figures = {**figures, "hardware": f"{CORES} cores of {chip[1] if chip else platform.machine()}"}
    rounded = json.loads(json.dumps(figures), parse_float=lambda text: round(float(text), 2))
    print(json.dumps(rounded) if as_json else "\n".join(f"{name}: {value}" for name, value in rounded.items()))
