"""A model folder: weights, both vocabularies with their text rules, provenance, and a format version.

It holds JSON, safetensors, SentencePiece and NumPy data only, so opening one runs no code from it.
"""

import json
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from graftmt.errors import UserError
from graftmt.model.architecture import Architecture, Weights
from graftmt.text.subwords import Side, Vocabulary

FORMAT = 1
SIDES: tuple[Side, Side] = ("source", "target")


@dataclass(frozen=True)
class Model:
    shape: Architecture
    weights: Weights
    source: Vocabulary
    target: Vocabulary
    history: list[dict[str, Any]] = field(default_factory=list)  # one record for each stage so far
    seen: list[Path] = field(default_factory=list)  # sketches of all the text it was trained on
    decoding: dict[str, Any] = field(default_factory=dict)  # the search settings it was scored with
    # The most tokens and sentences in a source line like those it was trained on. Longer lines are split.
    usual: dict[str, int] = field(default_factory=lambda: {"tokens": 200, "sentences": 1})
    shortlist: dict[str, list[str]] = field(default_factory=dict)  # see decoding/shortlist.py

    def vocabulary(self, side: Side) -> Vocabulary:
        return self.source if side == "source" else self.target

    def table(self, side: Side) -> Any:
        return self.weights.get(f"{side}_embedding", self.weights["target_embedding"])

    def save(self, folder: Path) -> None:
        (folder / "seen").mkdir(parents=True, exist_ok=True)
        (folder / "weights.safetensors").write_bytes(save(self.weights))
        for side in SIDES:
            self.vocabulary(side).save(folder, side)
        for name, sketch in {path.name: path for path in self.seen}.items():
            _link(sketch, folder / "seen" / name)
        if self.shortlist:
            (folder / "shortlist.json").write_text(json.dumps(self.shortlist, ensure_ascii=False), "utf-8")
        card = {
            "format": FORMAT,
            "langs": [self.source.lang, self.target.lang],
            "architecture": self.shape.model_dump(),
            "fingerprints": {side: self.vocabulary(side).fingerprint for side in SIDES},
            "decoding": self.decoding,
            "usual": self.usual,
            "history": self.history,
        }
        (folder / "model.json").write_text(json.dumps(card, indent=1, ensure_ascii=False), "utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        card = read_card(folder)
        try:
            source, target = (Vocabulary.load(folder, side) for side in SIDES)
            weights, shape = load_file(folder / "weights.safetensors"), Architecture(**card["architecture"])
            notes = card["history"], sketches(folder), card["decoding"], card["usual"]
            shortlist = json.loads(file.read_bytes()) if (file := folder / "shortlist.json").exists() else {}
            model = cls(shape, weights, source, target, *notes, shortlist)
            for side in SIDES:
                words = model.vocabulary(side)
                if words.fingerprint != card["fingerprints"][side] or len(words) != len(model.table(side)):
                    raise ValueError(f"its {side} vocabulary is not the one that its weights were trained with")
        except (OSError, ValueError, KeyError, SafetensorError) as error:
            raise UserError(f"the model in {folder} is damaged: {error}. Copy the whole folder again") from None
        return model


def read_card(folder: Path) -> dict[str, Any]:
    try:
        card = json.loads((folder / "model.json").read_bytes())
        version = int(card["format"])
    except (OSError, ValueError, KeyError, TypeError):
        raise UserError(
            f"{folder} is not a model folder: it has no readable model.json. Try results/STUDY/best/SRC-TGT"
        ) from None
    if version > FORMAT:
        raise UserError(f"{folder} has format {version}, and this release reads up to {FORMAT}: upgrade graftmt")
    return card


def sketches(folder: Path) -> list[Path]:
    return sorted(folder.glob("seen/*.npy"))


def _link(original: Path, copy: Path) -> None:
    """A large parent's sketch is in every descendant, so share the bytes where the file system can."""
    try:
        copy.hardlink_to(original)
    except OSError:
        shutil.copyfile(original, copy)
