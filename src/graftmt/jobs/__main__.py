"""`python -m graftmt.jobs LOG [MIRROR]` runs the task that it reads, as JSON, from standard input.

Progress goes to the log and to the terminal. An output appears whole or not at all, and what a job
needs in order to resume lies outside it, where Snakemake does not delete it.
"""

import errno
import importlib
import inspect
import json
import logging
import os
import shutil
import sys
from pathlib import Path
from typing import Any

from filelock import FileLock
from pydantic import validate_call

from graftmt.errors import UserError

UNFINISHED = Path("results/store/unfinished")
_FILE_RULES = ("scores", "table", "corpus_table", "plot", "report", "summary")
log = logging.getLogger("graftmt")


def run_task(task: dict[str, Any]) -> None:
    run = importlib.import_module(f"graftmt.jobs.{task['rule']}").run
    output = Path(task["output"])
    output.parent.mkdir(parents=True, exist_ok=True)
    workspace = UNFINISHED / "-".join(output.parts[1:]).removeprefix("store-")
    lock, partial = workspace.with_name(f"{workspace.name}.lock"), workspace / "output"
    with FileLock(lock):  # a job that outlived a killed Snakemake may still be at this work
        if not output.exists():
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir(parents=True)
            extras = {"seed": task["seed"], "workspace": workspace}
            wanted = {name: value for name, value in extras.items() if name in inspect.signature(run).parameters}
            files = task["rule"] in _FILE_RULES
            validate_call(run)(partial / output.name if files else partial, **task["arguments"], **wanted)
            for made in sorted(partial.iterdir(), reverse=True) if files else [partial]:
                shutil.move(made, output.with_name(made.name) if files else output)
        shutil.rmtree(workspace, ignore_errors=True)
        lock.unlink(missing_ok=True)


def explain(error: Exception) -> str | None:
    """The message for a fault that is not a bug."""
    if isinstance(error, UserError):
        return str(error)
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "the disk is full. Finished work is kept: make room and run the same command again"
    if isinstance(error, MemoryError) or any(words in str(error) for words in ("out of memory", "can't allocate")):
        return "out of memory. Lower training.batch_tokens or decoding.beam, or give the job more"
    return None


def main() -> int:
    task = json.load(sys.stdin)
    # The mirror is no part of a job's identity, since it only says where the same bytes are found.
    if mirror := os.environ.get("GRAFTMT_MIRROR") or "".join(sys.argv[2:]):
        os.environ["GRAFTMT_MIRROR"] = mirror
    label = f"[{task['rule']} {Path(task['output']).name}] "
    for handler in (logging.FileHandler(sys.argv[1], encoding="utf-8"), logging.StreamHandler()):
        handler.setFormatter(logging.Formatter(label + "%(message)s"))
        log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        run_task(task)
    except Exception as error:
        message = explain(error)
        log.error("error: %s", message or error, exc_info=message is None)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
