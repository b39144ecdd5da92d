"""Running a task so that its output appears whole or not at all.

What a job needs in order to resume lies outside its output, where Snakemake does not delete it.
"""

import importlib
import inspect
import logging
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from filelock import FileLock
from pydantic import validate_call

from graftmt.study.store import CURVES, UNFINISHED

_FILE_RULES = ("scores", "table", "corpus_table", "plot", "report", "summary")


def start_log(task: dict[str, Any], files: Iterable[str]) -> None:
    """Progress goes to these files and to the terminal."""
    log = logging.getLogger("graftmt")
    handlers: list[logging.Handler] = [logging.FileHandler(file, encoding="utf-8") for file in files]
    for handler in (*handlers, logging.StreamHandler()):
        handler.setFormatter(logging.Formatter(f"[{task['rule']} {Path(task['output']).name}] %(message)s"))
        log.addHandler(handler)
    log.setLevel(logging.INFO)


def call(task: dict[str, Any], workspace: Path) -> None:
    """Have the rule's module write into the workspace."""
    run, partial = importlib.import_module(f"graftmt.jobs.{task['rule']}").run, workspace / "output"
    extras = {"seed": task["seed"], "workspace": workspace, "curve": CURVES / workspace.name}
    wanted = {name: value for name, value in extras.items() if name in inspect.signature(run).parameters}
    output = partial / Path(task["output"]).name if task["rule"] in _FILE_RULES else partial
    validate_call(run)(output, **task["arguments"], **wanted)


def run_task(task: dict[str, Any], processes: int = 1) -> None:
    output = Path(task["output"])
    output.parent.mkdir(parents=True, exist_ok=True)
    workspace = UNFINISHED / "-".join(output.parts[1:]).removeprefix("store-")
    lock, partial = workspace.with_name(f"{workspace.name}.lock"), workspace / "output"
    with FileLock(lock):  # a job that outlived a killed Snakemake may still be at this work
        if not output.exists():
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir(parents=True)
            if processes > 1:
                from graftmt.jobs.spanning import launch

                launch(task, workspace, processes)
            else:
                call(task, workspace)
            files = task["rule"] in _FILE_RULES
            for made in sorted(partial.iterdir(), reverse=True) if files else [partial]:
                shutil.move(made, output.with_name(made.name) if files else output)
        shutil.rmtree(workspace, ignore_errors=True)
        lock.unlink(missing_ok=True)
