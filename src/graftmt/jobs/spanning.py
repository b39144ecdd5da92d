"""One job on several GPUs of a machine, or in several processes if it has none. torchrun starts this module in each."""

import ctypes
import json
import logging
import os
import signal
import sys
from pathlib import Path
from typing import Any

import torch
from torch import distributed

from graftmt.errors import UserError, explain
from graftmt.jobs.running import call, start_log


def launch(task: dict[str, Any], workspace: Path, processes: int) -> None:
    from torch.distributed.elastic.multiprocessing.errors import ChildFailedError
    from torch.distributed.run import main as torchrun

    if 0 < torch.cuda.device_count() < processes:
        raise UserError(f"`gpus` is {processes}, but this job sees {torch.cuda.device_count()}: lower it")
    logs = [
        each.baseFilename for each in logging.getLogger("graftmt").handlers if isinstance(each, logging.FileHandler)
    ]
    (workspace / "task.json").write_text(json.dumps(task), "utf-8")
    (fault := workspace / "fault.txt").unlink(missing_ok=True)
    os.environ["OMP_NUM_THREADS"] = str(max(1, torch.get_num_threads() // processes))
    if sys.platform == "linux":  # the team is on one machine, so it needs no other interface
        os.environ.update(GLOO_SOCKET_IFNAME="lo", NCCL_SOCKET_IFNAME="lo")
    logging.getLogger("torch.distributed.elastic").setLevel(logging.CRITICAL)
    options = ["--standalone", "--local-addr=127.0.0.1", f"--nproc-per-node={processes}", "--no-python"]
    try:
        torchrun([*options, sys.executable, "-P", "-m", __name__, str(workspace), *logs])
    except ChildFailedError as error:
        reason = fault.read_text("utf-8") if fault.exists() else None
        raise UserError(reason or f"a process ended with status {error.get_first_failure()[1].exitcode}") from None


def _work(workspace: Path, *logs: str) -> int:
    if sys.platform == "linux":  # torchrun detaches its processes, and they must not outlive a kill
        set_parent_death_signal = 1
        ctypes.CDLL(None).prctl(set_parent_death_signal, signal.SIGKILL)
    task, rank = json.loads((workspace / "task.json").read_bytes()), int(os.environ["LOCAL_RANK"])
    if rank == 0:
        start_log(task, logs)
    if torch.cuda.is_available():
        torch.cuda.set_device(rank)
    distributed.init_process_group("nccl" if torch.cuda.is_available() else "gloo")
    try:
        call(task, workspace)
    except Exception as error:
        fault = workspace / "fault.txt"
        if message := explain(error):
            fault.write_text(message, "utf-8")
        elif not fault.exists():  # or else this one only lost its partner
            raise
        return 1
    distributed.destroy_process_group()
    return 0


if __name__ == "__main__":
    sys.exit(_work(Path(sys.argv[1]), *sys.argv[2:]))
