"""Count the pairs and words of a corpus's training text."""

from pathlib import Path

from graftmt.corpus.reading import chunked, pair_files, read_lines
from graftmt.jobs.records import read_record, write_record
from graftmt.text.words import Segmenter, into_words


def run(output: Path, corpus: Path, held_out: Path, segmenter: Segmenter) -> None:
    record, held = read_record(corpus), read_record(held_out)
    sizes = {"Train": record["pairs"], "Dev": held["dev_pairs"], "Test": held["test_pairs"]}
    for side, file, lang in zip(("Source", "Target"), pair_files(corpus, "train"), record["langs"], strict=True):
        types, tokens = set(), 0
        for chunk in chunked(read_lines(file)):
            words = " ".join(into_words(line, lang, segmenter) for line in chunk).split()
            types.update(words)
            tokens += len(words)
        sizes |= {f"{side} types": len(types), f"{side} tokens": tokens}
    write_record(output, **sizes, Dropped=sum(record["dropped"].values()) - record["dropped"]["held out"])
