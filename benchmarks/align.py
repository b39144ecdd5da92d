"""Time for what aligns a child of 200,000 pairs: Mean-PC's rows, pivot rows, or glosses of 500,000 lines."""

import random
import resource
import tempfile
import time
from pathlib import Path

from harness import parser, report
from workloads import from_opus

from graftmt.corpus.reading import pair_files, write_lines, write_parallel
from graftmt.jobs import gloss, graft
from graftmt.jobs.records import read_record, write_record
from graftmt.model.architecture import Architecture
from graftmt.text.subwords import Subwords, Vocabulary, learn
from graftmt.text.words import TextRules
from graftmt.transfer.grafting import fresh_model


def write_corpus(folder: Path, lang: str, pairs: int) -> list[list[str]]:
    """Tatoeba's sentences are short, so four are joined to one as long as SETIMES's. Returns a sample."""
    short, draw = list(zip(*from_opus("Tatoeba/v2022-03-03", lang, "en"), strict=True)), random.Random(0)
    joined = (map(" ".join, zip(*draw.sample(short, 4), strict=True)) for _ in range(pairs))
    sides = list(zip(*joined, strict=True))
    folder.mkdir()
    write_parallel(pair_files(folder, "train"), [sides])
    for file in (*pair_files(folder, "dev"), folder / "dev.guard.txt", folder / "test.guard.txt"):
        write_lines(file, ["held out"])
    write_record(folder, langs=[lang, "en"], pairs=pairs)
    return [list(lines[:30_000]) for lines in sides]


def main() -> None:
    options = parser(__doc__)
    options.add_argument("work", choices=["mean-pc", "pivot", "gloss"])
    options.add_argument("--pairs", type=int, default=200_000)
    args = options.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        child, parent, model, output = (Path(folder, name) for name in ("child", "parent", "model", "output"))
        new, old = write_corpus(child, "de", args.pairs)[:1], write_corpus(parent, "fr", 500_000)
        new, old = (learn([(lines, 1) for lines in sides], Subwords()) for sides in (new, old))
        Vocabulary.of(new, "de", TextRules()).save(child, "source")
        fresh_model(Architecture(), *(Vocabulary.of(old, lang, TextRules()) for lang in ("fr", "en")), 0).save(model)
        output.mkdir()
        started, figures = time.perf_counter(), {}
        if args.work == "gloss":
            gloss.run(output, parent, child, child, 500_000, 0)
            figures["glossed"] = read_record(output)["pairs"]
        else:
            text = parent if args.work == "pivot" else None
            graft.run(output, child, 0, 0, model=model, rows=args.work, corpus=child, parent_corpus=text)
        figures["seconds"] = time.perf_counter() - started
    report(figures | {"megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024}, args.json)


if __name__ == "__main__":
    main()
