"""Give a trained model a target shortlist, learnt from the child's training text."""

from dataclasses import replace
from pathlib import Path

from graftmt.corpus.reading import pair_files, read_columns
from graftmt.decoding.shortlist import learn_shortlist
from graftmt.model.folder import Model


def run(output: Path, model: Path, corpus: Path) -> None:
    trained, (sources, targets) = Model.load(model), read_columns(*pair_files(corpus, "train"))
    replace(trained, shortlist=learn_shortlist(trained, sources, targets)).save(output)
