# The plan says what each job reads and with which settings. Rules only give jobs their logs and resources.
import shlex
import sys

from filelock import FileLock, Timeout

from graftmt.errors import UserError
from graftmt.study.jobs import STORE
from graftmt.study.plan import Plan

try:
    PLAN = Plan(config, Path((workflow.overwrite_configfiles or workflow.configfiles)[0]))
except UserError as error:
    print(f"error: {error}", file=sys.stderr)
    sys.exit(1)

RESULTS = PLAN.folder
LOGS = f"{STORE}/logs"
LOCK = FileLock(f"{STORE}/run.lock")
PYTHON = sys.executable
MIRROR = shlex.quote(PLAN.study.mirror or "")
TRAINING_THREADS = PLAN.threads(workflow.resource_settings.cores or 1)
RUN = "{PYTHON:q} -m graftmt.jobs {log:q} {MIRROR} <<< {params.task:q}"


wildcard_constraints:
    name="[^/]+",


def stored(rule):
    return f"{STORE}/{rule}/{{name}}"


def inputs_of(pattern):
    """A stored folder is named by its identity, so its age says nothing and must not cause a rerun."""

    def inputs(wildcards):
        job = PLAN.job(pattern.format(**wildcards))
        return [ancient(each.path) if not each.target else each.file for each in job.inputs]

    return inputs


def task_of(pattern):
    return lambda wildcards: PLAN.job(pattern.format(**wildcards)).task()


def lock_store():
    try:
        LOCK.acquire(blocking=False)
    except Timeout:
        print("error: another run is using results/ here. Wait for it, or use another folder.", file=sys.stderr)
        sys.exit(1)


def show_summary():
    summary = Path(RESULTS, "summary.txt")
    if summary.exists() and not workflow.dag_settings.targets - {"all"}:
        print(f"\n{summary.read_text('utf-8')}")
