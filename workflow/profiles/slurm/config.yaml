# graftmt run STUDY --profile slurm. For a site that needs a slurm_account or a slurm_partition, copy this
# folder and add them under default-resources. Rules state their own memory and time.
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
  retell: 4
set-resources:
  train: {gpu: 1}  # as many as the study's `gpus`. One task holds them all, and starts torchrun itself
  adapt: {gpu: 1}
  backtranslate: {gpu: 1}
  retell: {gpu: 1}
