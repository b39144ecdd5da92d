"""Scoring and auditing users' own files, behind `graftmt score` and `graftmt audit`."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tabulate import tabulate

from graftmt.corpus.reading import read_columns, read_parallel
from graftmt.errors import UserError
from graftmt.evaluation.metrics import Scorer
from graftmt.evaluation.significance import confidence_interval, holm, randomization_test
from graftmt.text.languages import bleu_tokenizer
from graftmt.text.normalize import normalize

LEVEL = 0.05
# For the first word of a letter's Unicode name, a language whose BLEU cannot go by spaces.
_UNSPACED = {"CJK": "zh", "HIRAGANA": "ja", "THAI": "th", "LAO": "lo", "KHMER": "km", "MYANMAR": "my", "TIBETAN": "bo"}


def _read(*files: Path) -> list[list[str]]:
    """Encodings, invisible characters and composed accents must not decide a score. No language rule applies."""
    columns = [normalize(lines, "und") for lines in read_columns(*files)]
    if not any(columns[0]):
        raise UserError(f"{files[0]} has no text")
    return columns


def _unspaced_language(lines: Sequence[str]) -> str | None:
    letters = Counter(filter(str.isalpha, "".join(lines[:1000])))
    scripts = Counter[str]()
    for letter, count in letters.items():
        scripts[unicodedata.name(letter, "?").split()[0]] += count
    scripts["HIRAGANA"] *= 5  # a little kana makes Chinese characters Japanese
    script = max(_UNSPACED, key=lambda name: scripts[name])
    return _UNSPACED[script] if 3 * scripts[script] > letters.total() else None


def score_files(reference: Path, files: Sequence[Path], lang: str, correct: bool = False) -> list[dict[str, Any]]:
    """One row for each file. The first file is the baseline."""
    references, *outputs = _read(reference, *files)
    if bleu_tokenizer(lang) == "13a" and (likely := _unspaced_language(references)):
        raise UserError(
            f"{reference} is in a script without spaces, but --lang {lang} scores words: try --lang {likely}"
        )
    scorer = Scorer(references, lang)
    scores = [scorer.score(lines) for lines in outputs]
    p_values = randomization_test(scores[0].statistics[None], [each.statistics[None] for each in scores[1:]])
    return [
        {
            "system": str(file),
            "bleu": each.bleu,
            "chrf": each.chrf,
            "p_bleu": p,
            "better": p is not None and p < LEVEL and each.bleu > scores[0].bleu,
            "bleu_interval": confidence_interval(each.statistics[None]),
            "length_ratio": each.length_ratio,
        }
        | scorer.signatures
        for file, each, p in zip(files, scores, [None, *(holm(p_values) if correct else p_values)], strict=True)
    ]


def scores_as_text(rows: Sequence[dict[str, Any]]) -> str:
    cells = [
        [
            row["system"],
            f"{row['bleu']:.2f}",
            "{:.1f}-{:.1f}".format(*row["bleu_interval"]),
            f"{row['chrf']:.2f}",
            f"{row['length_ratio']:.2f}",
            "baseline" if row["p_bleu"] is None else f"{row['p_bleu']:.4f}",
            "yes" * row["better"],
        ]
        for row in rows
    ]
    table = tabulate(cells, ["system", "BLEU", "95% interval", "chrF", "length", "p", "better"], disable_numparse=True)
    return f"{table}\n\nBLEU {rows[0]['bleu_signature']}\nchrF {rows[0]['chrf_signature']}"


def audit_files(train: Sequence[Path], test: Sequence[Path], lang: str | None) -> dict[str, Any]:
    from graftmt.corpus.audit import audit  # `score` can do without the compiler

    sources, targets = _read(*test)
    found = audit(read_parallel(*train), sources, targets)
    scorer = Scorer(targets, lang or _unspaced_language(targets) or "und")
    return {
        "test_pairs": len(sources),
        "leaked_pairs": len(found.leaked),
        "lookup_bleu": scorer.score(normalize(found.lookups, "und")).bleu,
        "leaked_lines": [index + 1 for index in found.leaked],
        "bleu_signature": scorer.signatures["bleu_signature"],
    }


def audit_as_text(found: dict[str, Any]) -> str:
    lines = found["leaked_lines"]
    where = f" Lines: {', '.join(map(str, lines[:20]))}{', ...' * (len(lines) > 20)}" if lines else ""
    return (
        f"{found['leaked_pairs']:,} of {found['test_pairs']:,} test pairs match the training text.{where}\n"
        f"Looking the source up scores {found['lookup_bleu']:.2f} BLEU ({found['bleu_signature']})."
    )
