"""Language rules, word tokenisation, romanisation and subwords."""
