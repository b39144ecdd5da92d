# The plan says what each job reads and with which settings. Rules only give jobs their logs and resources.
import shlex
import sys
from collections import UserString
from contextlib import contextmanager

from filelock import FileLock, Timeout

from graftmt.errors import UserError
from graftmt.study.jobs import STORE
from graftmt.study.plan import Plan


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
LOGS = f"{STORE}/logs"
LOCK = FileLock(f"{STORE}/run.lock")
PYTHON = sys.executable
MIRROR = shlex.quote(PLAN.study.mirror or "")
TRAINING_THREADS = PLAN.threads(workflow.resource_settings.cores or 1)
RUN = "{PYTHON:q} -P -m graftmt.jobs {log:q} {MIRROR} <<< {params.task:q}"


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


def lock_store():
    with plain_errors():
        try:
            LOCK.acquire(blocking=False)
        except Timeout:
            raise UserError("another run is using results/ here. Wait for it, or use another folder")


def show_summary():
    summary = Path(RESULTS, "summary.txt")
    if summary.exists() and set(workflow.dag_settings.targets) <= {"all"}:
        print(f"\n{summary.read_text('utf-8')}")
