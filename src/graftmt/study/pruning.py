"""`graftmt prune`: removing stored work that no study uses any longer."""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from graftmt.errors import UserError
from graftmt.study.files import read_study
from graftmt.study.jobs import local_paths
from graftmt.study.plan import Plan
from graftmt.study.store import STORE, UNFINISHED, lock_store, unused


def prune(studies: Sequence[Path], delete: bool) -> Iterator[str]:
    """Yield a line for each unused folder, and a total."""
    plans = [Plan(read_study(file), file) for file in studies]
    if not Path(STORE).is_dir():
        raise UserError(f"there is no {STORE} here: go to the folder where the studies were run")
    # A study that was left out would lose its models.
    known = {STORE, "results/reference", *(plan.folder for plan in plans)}
    if others := [str(path) for path in Path("results").iterdir() if path.is_dir() and str(path) not in known]:
        raise UserError(f"{others[0]} is from a study that you did not name. Name its file too, or delete that folder")
    lock, total = lock_store(), 0
    jobs = [job for plan in plans for job in plan.jobs.values()]
    for path in unused(path for job in jobs for path in (job.path, *local_paths(job))):
        size = sum(file.stat().st_size for file in (path, *path.rglob("*")) if file.is_file())
        total += size
        if path.is_dir():
            yield f"{size / 1e6:9,.1f} MB  {path}"
        if delete:
            _remove(path)
    lock.release()
    yield f"{total / 1e6:9,.1f} MB  " + ("removed" if delete else "in all; --delete removes them")


def _remove(path: Path) -> None:
    """A folder first leaves its place, since half of one would pass for finished work."""
    if path.is_dir():
        shutil.rmtree(doomed := UNFINISHED / "removed", ignore_errors=True)
        UNFINISHED.mkdir(exist_ok=True)
        shutil.rmtree(path.rename(doomed))
    else:
        path.unlink()
