# Copy this file, change the languages and paths, and run: graftmt run my-study.yaml
name: my-study

corpora:
  # Your text: one sentence on each line, source first. Dev and test sets are drawn from it,
  # unless you add `dev: [dev.sq, dev.en]` and `test: [test.sq, test.en]`.
  sq-en: {files: [my-text.sq, my-text.en]}
  # A large corpus with the same target language, ideally from a related language or the same domain.
  es-en: {opus: Tatoeba/v2022-03-03}

experiments:
  - {child: sq-en, parent: es-en}

methods: [scratch, htl, batl]
