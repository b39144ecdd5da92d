"""`python -m graftmt.jobs LOG` runs the task that it reads, as JSON, from standard input."""

import argparse
import json
import logging
import os
import sys

from graftmt.errors import explain
from graftmt.jobs.running import run_task, start_log
from graftmt.study.gpus import claim_gpus


def main() -> int:
    # These options say where and on what a job runs. They are no part of its identity.
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log")
    parser.add_argument("--mirror")
    parser.add_argument("--gpus", type=int, default=0)
    options, task = parser.parse_args(), json.load(sys.stdin)
    if mirror := os.environ.get("GRAFTMT_MIRROR") or options.mirror:
        os.environ["GRAFTMT_MIRROR"] = mirror
    # OpenMP's threads wait by spinning, so long by default that other load makes a training many times slower.
    os.environ.setdefault("GOMP_SPINCOUNT", "30000")
    logging.raiseExceptions = False  # on a full disk the log cannot be written either
    try:
        start_log(task, [options.log])
        with claim_gpus(options.gpus):
            run_task(task, options.gpus)
    except Exception as error:
        message = explain(error)
        logging.getLogger("graftmt").error("error: %s", message or error, exc_info=message is None)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
