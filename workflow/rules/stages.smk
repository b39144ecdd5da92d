# The stages that methods are made of. Each writes a model folder.


rule pretrained:
    """Take a finished model."""
    input:
        inputs_of(stored("pretrained")),
    output:
        directory(stored("pretrained")),
    log:
        f"{LOGS}/pretrained/{{name}}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=4000,
        runtime=60,
    params:
        task=task_of(stored("pretrained")),
    shell:
        RUN


rule graft:
    """Give a model a vocabulary and fill its rows."""
    input:
        inputs_of(stored("graft")),
    output:
        directory(stored("graft")),
    log:
        f"{LOGS}/graft/{{name}}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=8000,
        runtime=60,
    params:
        task=task_of(stored("graft")),
    shell:
        RUN


rule train:
    """Train on translation."""
    input:
        inputs_of(stored("train")),
    output:
        directory(stored("train")),
    log:
        f"{LOGS}/train/{{name}}.log",
    conda:
        ENVIRONMENT
    threads: TRAINING_THREADS
    resources:
        mem_mb=16000,
        runtime=2880,
    params:
        task=task_of(stored("train")),
    shell:
        run_on_gpus(PLAN.study.gpus)


rule adapt:
    """Train the first layers on the child's language."""
    input:
        inputs_of(stored("adapt")),
    output:
        directory(stored("adapt")),
    log:
        f"{LOGS}/adapt/{{name}}.log",
    conda:
        ENVIRONMENT
    threads: TRAINING_THREADS
    resources:
        mem_mb=16000,
        runtime=1440,
    params:
        task=task_of(stored("adapt")),
    shell:
        run_on_gpus(1)


rule select:
    """Keep the best on dev of several learning rates."""
    input:
        inputs_of(stored("select")),
    output:
        directory(stored("select")),
    log:
        f"{LOGS}/select/{{name}}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=4000,
        runtime=60,
    params:
        task=task_of(stored("select")),
    shell:
        RUN


rule backtranslate:
    """Make a synthetic corpus with a reverse model."""
    input:
        inputs_of(stored("backtranslate")),
    output:
        directory(stored("backtranslate")),
    log:
        f"{LOGS}/backtranslate/{{name}}.log",
    conda:
        ENVIRONMENT
    threads: TRAINING_THREADS
    resources:
        mem_mb=16000,
        runtime=1440,
    params:
        task=task_of(stored("backtranslate")),
    shell:
        run_on_gpus(1)


rule gloss:
    """Make a synthetic corpus from the child's phrases."""
    input:
        inputs_of(stored("gloss")),
    output:
        directory(stored("gloss")),
    log:
        f"{LOGS}/gloss/{{name}}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=8000,
        runtime=60,
    params:
        task=task_of(stored("gloss")),
    shell:
        RUN


rule retell:
    """Put a child's sentences into the parent's source language."""
    input:
        inputs_of(stored("retell")),
    output:
        directory(stored("retell")),
    log:
        f"{LOGS}/retell/{{name}}.log",
    conda:
        ENVIRONMENT
    threads: TRAINING_THREADS
    resources:
        mem_mb=16000,
        runtime=1440,
    params:
        task=task_of(stored("retell")),
    shell:
        run_on_gpus(1)


rule shortlist:
    """Give a model a target shortlist."""
    input:
        inputs_of(stored("shortlist")),
    output:
        directory(stored("shortlist")),
    log:
        f"{LOGS}/shortlist/{{name}}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=8000,
        runtime=60,
    params:
        task=task_of(stored("shortlist")),
    shell:
        RUN
