"""Where a study's files and finished models come from: a download job, or the user's disk."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from graftmt.errors import UserError
from graftmt.model.folder import Model
from graftmt.model.marian import FILES, WEIGHT_FILES
from graftmt.study.corpora import File
from graftmt.study.jobs import Job, LocalFiles

# Only this form of name goes to the hub, so that a mistyped path never leaves the machine.
_OPUS_MT = re.compile(r"(?:[\w-]+/)?opus-mt-(?:[\w-]+-)?(\w+)-(\w+)")


class Finished(NamedTuple):
    """The job that takes a finished model, the model's languages, and whether it writes in lower case alone."""

    job: Job
    langs: tuple[str, str]
    lowercase: bool = False


def file_origin(file: File) -> Job | LocalFiles:
    if file.is_address:
        name = re.sub(r"[^\w.-]", "_", file.name)[-60:] or "file"
        return Job("download", name, {"urls": {name: file.at}, "sha256": file.sha256})
    local = LocalFiles.of(file.at)
    if file.sha256 and local.identity != file.sha256.lower():
        raise UserError(f"{file.at} has SHA-256 {local.identity}, not {file.sha256}: the file has changed")
    return local


def wheel_origin(requirement: str, sha256: str) -> Job:
    return Job("download", re.sub(r"[^\w.]+", "-", requirement), {"requirement": requirement, "sha256": sha256})


def model_origin(location: str) -> Finished:
    folder, files = Path(location).expanduser(), list[Job | LocalFiles]()
    if not folder.exists() and "/" in location and (match := _OPUS_MT.fullmatch(location)):
        langs = match[1], match[2]
        for names in (*((name,) for name in FILES), WEIGHT_FILES):
            urls = {name: f"https://huggingface.co/{location}/resolve/main/{name}" for name in names}
            files.append(Job("download", names[0], {"urls": urls, "sha256": None}))
    elif (folder / "config.json").exists():
        langs = _marian_langs(folder)
        weights = next((name for name in WEIGHT_FILES if (folder / name).exists()), WEIGHT_FILES[0])
        files += [LocalFiles.of(str(folder / name)) for name in (*FILES, weights)]
    else:
        model = Model.load(folder)
        own = LocalFiles.of(location, ("model.json", "weights.safetensors"))
        langs = model.source.lang, model.target.lang
        return Finished(Job("pretrained", "model", {"folder": own}), langs, model.target.rules.lowercase)
    return Finished(Job("pretrained", "-".join(("marian", *langs)), {"marian": files, "langs": langs}), langs)


def _marian_langs(folder: Path) -> tuple[str, str]:
    if match := _OPUS_MT.fullmatch(folder.name):
        return match[1], match[2]
    try:
        tokenizer = json.loads((folder / "tokenizer_config.json").read_bytes())
        return re.findall(r"\w+", tokenizer["source_lang"])[0], re.findall(r"\w+", tokenizer["target_lang"])[0]
    except (OSError, ValueError, LookupError, TypeError):
        raise UserError(f"{folder} does not say its languages: rename it to opus-mt-SRC-TGT") from None
