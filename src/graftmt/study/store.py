"""The folder in which all studies keep their jobs' work, and what in it no study needs."""

from collections.abc import Iterable
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from graftmt.errors import UserError

STORE = "results/store"
LOGS, CURVES, UNFINISHED = (Path(STORE, name) for name in ("logs", "curves", "unfinished"))


def lock_store() -> BaseFileLock:
    """The lock lasts as long as what is returned. The system releases it after a kill, so it is never stale."""
    lock = FileLock(f"{STORE}/run.lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise UserError("another run is using results/ here. Wait for it, or use another folder") from None
    return lock


def errors_since(moment: float, folders: Iterable[Path]) -> list[str]:
    """The distinct errors in the logs that were written after a time."""
    logs = sorted(log for folder in folders for log in folder.rglob("*.log") if log.stat().st_mtime >= moment)
    lines = (line for log in logs for line in log.read_text("utf-8", "replace").splitlines())
    return list({line.partition("] error: ")[2]: line for line in lines if "] error: " in line}.values())


def unused(needed: Iterable[str]) -> list[Path]:
    """The stored folders that hold none of these paths, with their logs, curves and checkpoints."""
    kept = {folder for path in map(Path, needed) for folder in (path.resolve(), *path.resolve().parents)}
    stored = list(Path(STORE).glob("*/*-" + "[0-9a-f]" * 12))
    names = {f"{path.parent.name}-{path.name}" for path in kept}
    found = [path for path in stored if path.resolve() not in kept and path.name not in names]
    logs = [log for log in LOGS.glob("*/*.log") if f"{log.parent.name}-{log.stem}" not in names]
    return sorted(found + logs)
