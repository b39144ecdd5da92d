"""The corpora and model sizes that the benchmarks use, in the forms that graftmt and its peers read."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

from harness import WORK

from graftmt.corpus import opus
from graftmt.corpus.downloads import fetch
from graftmt.corpus.reading import read_columns, write_lines
from graftmt.model.architecture import Architecture
from graftmt.text.normalize import normalize
from graftmt.text.subwords import Subwords, Vocabulary, learn
from graftmt.text.words import TextRules

MULTI30K = "https://raw.githubusercontent.com/multi30k/dataset/a3d2e0d26b56f3846f66a952536ffed4e401d05a/data/task1/raw"
MAX_TOKENS = 256


def download(url: str) -> Path:
    path = WORK / "downloads" / url.replace("/", "_")
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        fetch(url, path, mirror=os.environ.get("GRAFTMT_MIRROR"))
    return path


def multi30k(split: str = "train") -> list[list[str]]:
    columns = read_columns(*(download(f"{MULTI30K}/{split}.{lang}.gz") for lang in ("de", "en")))
    return [normalize(lines, "und") for lines in columns]


def from_opus(release: str, *langs: str) -> list[list[str]]:
    archive = download(f"https://object.pouta.csc.fi/OPUS-{release}/moses/{'-'.join(sorted(langs))}.txt.zip")
    return read_columns(*opus.members(archive, langs))


@dataclass(frozen=True)
class Workload:
    corpus: str
    pieces: int
    layers: int
    width: int
    heads: int
    batch_tokens: int
    steps: int  # timed, after `WARM_UP` steps that are not

    @property
    def shape(self) -> Architecture:
        sizes = {"width": self.width, "heads": self.heads, "feedforward": 4 * self.width}
        return Architecture(encoder_layers=self.layers, decoder_layers=self.layers, **sizes)

    def prepare(self) -> Path:
        """A folder with the text as ids (`ids.json`) and as pieces, and the vocabulary."""
        folder = WORK / f"{self.corpus}-{self.pieces}"
        if (folder / "ids.json").exists():
            return folder
        folder.mkdir(exist_ok=True)
        sides = multi30k() if self.corpus == "multi30k" else from_opus("Tanzil/v1", "az", "zh")
        sides = [normalize(lines, lang) for lines, lang in zip(sides, ("und", "zh"), strict=True)]
        words = Vocabulary.of(learn([(lines, 1) for lines in sides], Subwords(size=self.pieces)), "und", TextRules())
        pairs = [pair for pair in zip(*map(words.encode, sides), strict=True) if max(map(len, pair)) < MAX_TOKENS]
        for name, sentences in zip(("source", "target"), zip(*pairs, strict=True), strict=True):
            write_lines(folder / f"{name}.txt", [" ".join(words.pieces[i] for i in ids[:-1]) for ids in sentences])
        write_lines(folder / "counts.txt", [f"{piece}\t{10**6 - i}" for i, piece in enumerate(words.pieces[2:])])
        words.save(folder, "target")
        (folder / "ids.json").write_text(json.dumps(pairs))
        return folder


WARM_UP = 10
WORKLOADS = {
    "w": Workload("multi30k", 8000, layers=3, width=256, heads=4, batch_tokens=2048, steps=50),
    "demo": Workload("multi30k", 3000, layers=2, width=128, heads=4, batch_tokens=1024, steps=150),
    "base": Workload("multi30k", 8000, layers=6, width=512, heads=8, batch_tokens=2048, steps=10),
    "tanzil": Workload("tanzil", 8000, layers=3, width=256, heads=4, batch_tokens=2048, steps=50),
}
