"""Sharing a machine's GPUs among jobs. Needs no torch, which must not start before a job has its own."""

import os
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from filelock import FileLock, Timeout

from graftmt.study.store import STORE


def visible_gpus() -> list[str]:
    if (named := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
        return [name for name in named.replace(" ", "").split(",") if name not in ("", "-1")]
    if not shutil.which("nvidia-smi"):
        return []
    query = ["nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader"]
    return [name for name in subprocess.run(query, capture_output=True, text=True).stdout.split() if "GPU-" in name]


@contextmanager
def claim_gpus(count: int) -> Iterator[None]:
    """Wait for so many free GPUs, and hide the others. Where there is no choice, as under SLURM, take what there is."""
    names, mine = visible_gpus() if count else [], list[str]()
    with ExitStack() as held:
        if len(names) > count:
            stem = f"{STORE}/gpus/{socket.gethostname()}"
            with FileLock(f"{stem}.lock"):  # one job collects at a time, so that none holds half of another's
                while len(mine) < count:
                    for name in names:
                        if name not in mine and len(mine) < count:
                            with suppress(Timeout):
                                held.enter_context(FileLock(f"{stem}-{name}.lock", blocking=False))
                                mine.append(name)
                    time.sleep(0.5 * (len(mine) < count))
            os.environ["CUDA_VISIBLE_DEVICES"] = ",".join(mine)
        yield
