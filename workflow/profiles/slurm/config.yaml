# snakemake --profile workflow/profiles/slurm --configfile STUDY
# Add your site's slurm_account and slurm_partition under default-resources. Rules state their memory and time.
executor: slurm
jobs: 50
retries: 2  # a training that was cancelled or timed out goes on from its checkpoint
latency-wait: 60
default-resources:
  mem_mb: 2000
  runtime: 60
set-threads:
  train: 4
  adapt: 4
  translate: 4
  backtranslate: 4
set-resources:
  train: {gpu: 1}
  adapt: {gpu: 1}
  backtranslate: {gpu: 1}
