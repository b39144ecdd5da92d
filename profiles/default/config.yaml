# Snakemake applies this by itself.

# After a kill, the same command goes on. Snakemake's lock would outlive the kill, so the workflow
# takes one of its own, which the system releases (see workflow/rules/common.smk).
nolock: true
# Outputs appear whole or not at all, so one that exists is never incomplete.
ignore-incomplete: true
# The default scheduler solves an integer program before each job, which takes longer than many jobs.
scheduler: greedy
# A job's identity decides what is rerun. An edited rule or a new environment must not retrain anything.
rerun-triggers: [mtime, params, input]
