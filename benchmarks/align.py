"""Time for Mean-PC's rows from 200,000 pairs: subwords, word alignment and averaging."""

import random
import resource
import time

import numpy as np
from harness import parser, report
from workloads import from_opus

from graftmt.text.subwords import Subwords, Vocabulary, learn
from graftmt.text.words import TextRules
from graftmt.transfer.lexicon import find_words, linked_rows


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--pairs", type=int, default=200_000)
    args = options.parse_args()
    # Tatoeba's sentences are short. Four of them together are as long as a sentence of SETIMES.
    short, draw = list(zip(*from_opus("Tatoeba/v2022-03-03", "de", "en"), strict=True)), random.Random(0)
    pairs = [tuple(map(" ".join, zip(*draw.sample(short, 4), strict=True))) for _ in range(args.pairs)]
    sides = list(zip(*pairs, strict=True))
    models = [learn([(lines[:30_000], 1)], Subwords(size=16_000)) for lines in sides]
    started = time.perf_counter()
    new, old = (
        find_words(lines, Vocabulary.of(model, "de", TextRules())) for lines, model in zip(sides, models, strict=True)
    )
    rows = linked_rows(new, old, np.ones((16_000, 512), np.float32), top_only=False)
    figures = {
        "seconds": time.perf_counter() - started,
        "words_per_sentence": len(old.ids) / args.pairs,
        "pieces_linked": len(rows),
        "megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
    }
    report(figures, args.json)


if __name__ == "__main__":
    main()
