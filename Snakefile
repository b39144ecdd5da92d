# snakemake --cores N [TARGET] [--configfile studies/NAME.yaml]
import atexit

from snakemake.utils import min_version

min_version("9.10")

# Snakemake merges configuration files, so the demo is read only when no other study is named.
if not workflow.overwrite_configfiles:

    configfile: Path(workflow.basedir) / "config.yaml"


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/stages.smk"
include: "workflow/rules/results.smk"


rule all:
    default_target: True
    input:
        PLAN.targets(),


onstart:
    start()


onsuccess:
    show_summary()


onerror:
    atexit.register(show_errors)  # so that the cause comes last
