# From a corpus's origin to its training text and vocabulary.


rule fetch:
    """Fetch one file, from its address or the mirror."""
    input:
        inputs_of(stored("download")),
    output:
        directory(stored("download")),
    log:
        f"{LOGS}/download/{{name}}.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=120,
    params:
        task=task_of(stored("download")),
    shell:
        RUN


rule download:
    """Fetch everything, so that a login node can do it for nodes without a network."""
    input:
        PLAN.downloads(),


rule clean:
    """Normalise a corpus and drop its bad pairs."""
    input:
        inputs_of(stored("clean")),
    output:
        directory(stored("clean")),
    log:
        f"{LOGS}/clean/{{name}}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=4000,
        runtime=60,
    params:
        task=task_of(stored("clean")),
    shell:
        RUN


rule hold_out:
    """Choose the dev and test sets."""
    input:
        inputs_of(stored("hold_out")),
    output:
        directory(stored("hold_out")),
    log:
        f"{LOGS}/hold_out/{{name}}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=4000,
        runtime=60,
    params:
        task=task_of(stored("hold_out")),
    shell:
        RUN


rule split:
    """Remove all that matches a dev or test line from the training text."""
    input:
        inputs_of(stored("split")),
    output:
        directory(stored("split")),
    log:
        f"{LOGS}/split/{{name}}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=4000,
        runtime=60,
    params:
        task=task_of(stored("split")),
    shell:
        RUN


rule subwords:
    """Learn a vocabulary."""
    input:
        inputs_of(stored("subwords")),
    output:
        directory(stored("subwords")),
    log:
        f"{LOGS}/subwords/{{name}}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=8000,
        runtime=120,
    params:
        task=task_of(stored("subwords")),
    shell:
        RUN


rule flip:
    """Swap a corpus's sides, for a reverse model."""
    input:
        inputs_of(stored("flip")),
    output:
        directory(stored("flip")),
    log:
        f"{LOGS}/flip/{{name}}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=4000,
        runtime=60,
    params:
        task=task_of(stored("flip")),
    shell:
        RUN


rule sizes:
    """Count a corpus's words."""
    input:
        inputs_of(stored("sizes")),
    output:
        directory(stored("sizes")),
    log:
        f"{LOGS}/sizes/{{name}}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=8000,
        runtime=120,
    params:
        task=task_of(stored("sizes")),
    shell:
        RUN
