"""Translate a child's dev and test sources exactly as `graftmt translate` would."""

from pathlib import Path

from graftmt.corpus.reading import pair_files, read_lines, write_lines
from graftmt.decoding.settings import Decoding
from graftmt.decoding.translator import Translator
from graftmt.jobs.records import write_record
from graftmt.model.folder import read_card
from graftmt.text.subwords import Vocabulary


def run(output: Path, model: Path, held_out: Path, settings: Decoding) -> None:
    translator = Translator(model, **settings.model_dump())
    for name in ("dev", "test"):
        write_lines(output / f"{name}.txt", translator.translate(read_lines(pair_files(held_out, name)[0])))
    history = read_card(model)["history"]
    write_record(
        output,
        train_seconds=sum(stage["seconds"] for stage in history),
        parent_seconds=sum(stage["seconds"] for stage in history if stage.get("shared")),
        cut_short=len(translator.cut_short),
        lowercase=Vocabulary.load(model, "target").rules.lowercase,
        decoding=settings.model_dump(exclude_none=True),
    )
