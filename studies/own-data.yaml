# Change the languages and the file, then run: graftmt run my-study.yaml
name: my-study

corpora:
  # Your text, named SOURCE-TARGET: an xlsx, CSV, TSV, JSON Lines, TMX or PO file with both languages.
  # For two files with one sentence on each line, say `files: [my-text.sq, my-text.en]` instead.
  # Dev and test sets are drawn from it, unless you add `dev: my-dev.xlsx` and `test: my-test.xlsx`.
  sq-en: {file: my-text.xlsx}
  # A large corpus with the same target language, ideally from a related language or the same domain.
  es-en: {opus: Tatoeba/v2022-03-03}

experiments:
  - {child: sq-en, parent: es-en}

# The vocabulary, the model's size and the length of training follow from the amount of text.
# `graft` is the recommended method, and the other two show what it gains.
methods: [scratch, htl, graft]
