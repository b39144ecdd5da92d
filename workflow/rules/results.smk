# From models to scores, tables and the winner.


localrules:
    score,
    scores,
    table,
    plot,
    best,
    parent,
    summary,
    report_page,


rule translate:
    """Translate the dev and test sources."""
    input:
        inputs_of(stored("translate")),
    output:
        directory(stored("translate")),
    log:
        f"{LOGS}/translate/{{name}}.log",
    conda:
        ENVIRONMENT
    threads: TRAINING_THREADS
    resources:
        mem_mb=8000,
        runtime=120,
    params:
        task=task_of(stored("translate")),
    shell:
        run_on_gpus(1)


rule floor:
    """Copy the source, or look it up."""
    input:
        inputs_of(stored("floor")),
    output:
        directory(stored("floor")),
    log:
        f"{LOGS}/floor/{{name}}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=4000,
        runtime=60,
    params:
        task=task_of(stored("floor")),
    shell:
        RUN


rule score:
    """Compute BLEU and chrF."""
    input:
        inputs_of(stored("score")),
    output:
        directory(stored("score")),
    log:
        f"{LOGS}/score/{{name}}.log",
    conda:
        ENVIRONMENT
    params:
        task=task_of(stored("score")),
    shell:
        RUN


rule scores:
    """List every system and seed."""
    input:
        inputs_of(f"{RESULTS}/scores.tsv"),
    output:
        report(f"{RESULTS}/scores.tsv", "../report/scores.rst", category="Scores"),
    log:
        f"{RESULTS}/logs/scores.log",
    conda:
        ENVIRONMENT
    params:
        task=task_of(f"{RESULTS}/scores.tsv"),
    shell:
        RUN


rule table:
    """Write one table in three formats."""
    input:
        inputs_of(f"{RESULTS}/tables/{{name}}"),
    output:
        f"{RESULTS}/tables/{{name}}.md",
        report(f"{RESULTS}/tables/{{name}}.tsv", "../report/table.rst", category="Tables"),
        f"{RESULTS}/tables/{{name}}.tex",
    log:
        f"{RESULTS}/logs/table-{{name}}.log",
    conda:
        ENVIRONMENT
    params:
        task=task_of(f"{RESULTS}/tables/{{name}}"),
    shell:
        RUN


rule best:
    """Copy the model that won on dev."""
    input:
        inputs_of(f"{RESULTS}/best/{{name}}"),
    output:
        directory(f"{RESULTS}/best/{{name}}"),
    log:
        f"{RESULTS}/logs/best-{{name}}.log",
    conda:
        ENVIRONMENT
    params:
        task=task_of(f"{RESULTS}/best/{{name}}"),
    shell:
        RUN


rule parent:
    """Copy a trained parent, for later studies to name as their `parent_model`."""
    input:
        inputs_of(f"{RESULTS}/parents/{{name}}"),
    output:
        directory(f"{RESULTS}/parents/{{name}}"),
    log:
        f"{RESULTS}/logs/parent-{{name}}.log",
    conda:
        ENVIRONMENT
    params:
        task=task_of(f"{RESULTS}/parents/{{name}}"),
    shell:
        RUN


rule summary:
    """Write what the study prints at its end."""
    input:
        inputs_of(f"{RESULTS}/summary.txt"),
    output:
        f"{RESULTS}/summary.txt",
    log:
        f"{RESULTS}/logs/summary.log",
    conda:
        ENVIRONMENT
    params:
        task=task_of(f"{RESULTS}/summary.txt"),
    shell:
        RUN


rule plot:
    """Draw a table's scores."""
    input:
        inputs_of(f"{RESULTS}/tables/{{name}}.png"),
    output:
        report(f"{RESULTS}/tables/{{name}}.png", "../report/table.rst", category="Tables"),
    log:
        f"{RESULTS}/logs/plot-{{name}}.log",
    conda:
        ENVIRONMENT
    params:
        task=task_of(f"{RESULTS}/tables/{{name}}.png"),
    shell:
        RUN


rule report_page:
    """Write the report."""
    input:
        inputs_of(f"{RESULTS}/report.html"),
    output:
        report(f"{RESULTS}/report.html", "../report/page.rst", category="Scores"),
    log:
        f"{RESULTS}/logs/report.log",
    conda:
        ENVIRONMENT
    params:
        task=task_of(f"{RESULTS}/report.html"),
    shell:
        RUN
