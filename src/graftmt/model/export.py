"""Writing a model for other programs: stock transformers, or CTranslate2."""

import json
import shutil
import tempfile
from pathlib import Path
from typing import Any, Literal

from safetensors.numpy import save

from graftmt.errors import UserError
from graftmt.model.architecture import MAX_POSITIONS
from graftmt.model.card import missing_steps, model_card
from graftmt.model.ctranslate import write_ctranslate2
from graftmt.model.folder import SIDES, Model
from graftmt.model.marian import PAD, to_marian, with_pad
from graftmt.text.subwords import END

Format = Literal["huggingface", "ctranslate2"]


def export(folder: Path, output: Path, kind: Format) -> list[str]:
    """Write a new folder. Returns the steps of ours that the format cannot hold, which its card lists too."""
    model = Model.load(folder)
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise UserError(f"{output} exists: give a new or empty folder")
    output.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=output.parent) as scratch:
        partial = Path(scratch, "export")
        partial.mkdir()
        if kind == "huggingface":
            _write_huggingface(model, partial)
        else:
            write_ctranslate2(model, partial, add_end=True)
        for side in SIDES:
            (partial / f"{side}.spm").write_bytes(model.vocabulary(side).model)
        (partial / "README.md").write_text(model_card(model, kind), "utf-8")
        shutil.copytree(partial, output, dirs_exist_ok=True)
    return missing_steps(model)


def _write_huggingface(model: Model, folder: Path) -> None:
    config, tensors = to_marian(model.shape, model.weights)
    pad, end, separate = len(model.target), model.target.ids[END], "source_embedding" in model.weights
    ids = {"pad_token_id": pad, "decoder_start_token_id": pad, "eos_token_id": end, "forced_eos_token_id": end}
    search = {"num_beams": model.decoding.get("beam", 4), "max_length": MAX_POSITIONS, "min_length": 2}
    search["no_repeat_ngram_size"] = model.decoding.get("no_repeat", 0)
    if search["num_beams"] > 1:
        search |= {"length_penalty": model.decoding.get("length_penalty", 1.0), "early_stopping": True}
    files: dict[str, dict[str, Any]] = {
        "config": config | ids | {"model_type": "marian", "architectures": ["MarianMTModel"]},
        "generation_config": ids | search,
        "tokenizer_config": {
            "tokenizer_class": "MarianTokenizer",
            "source_lang": model.source.lang,
            "target_lang": model.target.lang,
            "separate_vocabs": separate,
            "model_max_length": MAX_POSITIONS,
            "clean_up_tokenization_spaces": False,
        },
        "vocab": {piece: index for index, piece in enumerate(with_pad(model.source.pieces, pad))},
    }
    if separate:
        files["target_vocab"] = model.target.ids | {PAD: pad}
    for name, fields in files.items():
        (folder / f"{name}.json").write_text(json.dumps(fields, indent=1, ensure_ascii=False), "utf-8")
    (folder / "model.safetensors").write_bytes(save(tensors, {"format": "pt"}))
