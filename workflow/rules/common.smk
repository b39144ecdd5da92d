# The plan says what each job reads and with which settings. Rules only give jobs their logs and resources.
import os
import shlex
import sys
import time
from collections import UserString
from contextlib import contextmanager

from snakemake.settings.types import DeploymentMethod

import graftmt
from graftmt.errors import MEMORY_ADVICE, UserError
from graftmt.study.plan import Plan
from graftmt.study.store import LOGS, STORE, errors_since, lock_store


@contextmanager
def plain_errors():
    try:
        yield
    except UserError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(1)


with plain_errors():
    PLAN = Plan(config, Path((workflow.overwrite_configfiles or workflow.configfiles)[0]))

RESULTS = PLAN.folder
STARTED = time.time()
LOCKS = []
TRAINING_THREADS = PLAN.threads(workflow.resource_settings.cores or 1)
ENVIRONMENT = "../../envs/graftmt.yaml"
IN_CONDA = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
os.environ.update(GRAFTMT_PACKAGE=graftmt.__path__[0])  # for envs/graftmt.post-deploy.sh


def run_on_gpus(count):
    """The command of a job. The shell speaks for one that the system killed."""
    words = ["python" if IN_CONDA else sys.executable, "-P", "-m", "graftmt.jobs", f"--gpus={count}"]
    words += [f"--mirror={PLAN.study.mirror or ''}"]
    program = shlex.join(words).replace("{", "{{").replace("}", "}}")
    killed = f"echo '[system] error: killed, most likely for want of memory. {MEMORY_ADVICE}' >> {{log:q}}"
    return f"{program} {{log:q}} <<< {{params.task:q}} || (test $? != 137 || {killed}; exit 1)"


RUN = run_on_gpus(0)


wildcard_constraints:
    name="[^/]+",


def stored(rule):
    return f"{STORE}/{rule}/{{name}}"


def job_of(pattern, wildcards):
    with plain_errors():
        return PLAN.job(pattern.format(**wildcards))


# A stored folder is named by its identity, so once it exists nothing may cause a rerun: neither the age
# of its inputs, nor its task, which also holds incidentals such as the place of a local file.
def inputs_of(pattern):
    def inputs(wildcards):
        job = job_of(pattern, wildcards)
        return [each.file if job.target else ancient(each.file) for each in job.inputs]

    return inputs


def task_of(pattern):
    def task(wildcards):
        job = job_of(pattern, wildcards)
        return job.task() if job.target else UserString(job.task())  # Snakemake compares only built-in types

    return task


def without_commands(record):
    """A failed job says what is wrong. Snakemake would bury that under two copies of the job's long command."""
    if getattr(record, "event", None) == "job_error":
        record.shellcmd = None
    return "CalledProcessError" not in record.getMessage()


def start():
    if workflow.local_exec:
        # Under a limit on jobs a second, each finished job leaves a timer that wakes the scheduler for good.
        workflow.scheduler.job_rate_limiter = None
    logger.addFilter(without_commands)
    Path(RESULTS).mkdir(parents=True, exist_ok=True)
    with plain_errors():
        LOCKS.append(lock_store())


def show_errors():
    for line in errors_since(STARTED, [LOGS, Path(RESULTS, "logs")]):
        print(f"\n{line}", file=sys.stderr)


def show_summary():
    summary = Path(RESULTS, "summary.txt")
    if summary.exists() and set(workflow.dag_settings.targets) <= {"all"}:
        print(f"\n{summary.read_text('utf-8')}")
