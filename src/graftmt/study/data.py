"""Planning the jobs that lead from a corpus's origin to its training text and held-out sets."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import urlsplit

from graftmt.errors import UserError
from graftmt.model.folder import read_card
from graftmt.study.corpora import File
from graftmt.study.jobs import Job, LocalFiles
from graftmt.study.settings import Study
from graftmt.text.languages import same_language


class DataPlan:
    """Which text must stay clear of which test set depends on the experiments, and never on their methods."""

    def __init__(self, study: Study) -> None:
        self._study = study
        for name in ("file", "pretrained", "clean", "held_out", "as_child", "as_parent"):
            setattr(self, name, cache(getattr(self, name)))

    def file(self, file: File) -> Job | LocalFiles:
        if file.is_address:
            name = re.sub(r"[^\w.-]", "_", PurePosixPath(urlsplit(file.at).path).name)[-60:] or "file"
            return Job("download", name, {"name": name, "url": file.at, "sha256": file.sha256})
        local = LocalFiles.of(file.at)
        if file.sha256 and local.identity != file.sha256.lower():
            raise UserError(f"{file.at} has SHA-256 {local.identity}, not {file.sha256}: the file has changed")
        return local

    def pretrained(self, location: str) -> tuple[Job, tuple[str, str]]:
        """A finished model, and its languages."""
        source, target = read_card(Path(location).expanduser())["langs"]
        folder = LocalFiles.of(location, ("model.json", "weights.safetensors"))
        return Job("pretrained", "model", {"folder": folder}), (source, target)

    def clean(self, name: str) -> Job:
        corpus = self._study.corpora[name]
        files: Sequence[Job | LocalFiles]
        if corpus.gettext:
            kind, files = "gettext", [_wheel(*wheel) for wheel in sorted(corpus.gettext.items())]
        elif corpus.files:
            kind, files = "files", [self.file(file) for file in corpus.files]
        else:
            kind, files = "opus", [self.file(corpus.archive)]
        arguments = {"kind": kind, "files": files, "langs": corpus.langs, "settings": corpus.cleaning}
        return Job("clean", corpus.pair, arguments)

    def held_out(self, child: str) -> Job:
        """A child's dev and test sets, chosen outside the text of any finished parent."""
        corpus, study = self._study.corpora[child], self._study
        experiments = [experiment for experiment in study.experiments if experiment.child == child]
        models = [self.pretrained(location) for location in self._finished_parents(child)]
        langs = [study.corpora[name].langs for experiment in experiments for name in experiment.parent]
        targets = [target for _, target in (*langs, *(pair for _, pair in models))]
        # Draw by the language shared with the parent, so that related corpora hold out the same sentences.
        pivot = int(not targets or any(same_language(target, corpus.langs[1]) for target in targets))
        return self._hold_out(child, test=self._set(corpus.test), pivot=pivot, models=[job for job, _ in models])

    def as_child(self, name: str) -> Job:
        return self._split(name, self.held_out(name), [])

    def as_parent(self, name: str) -> Job:
        """A parent's text, without the dev and test sentences of any of its children."""
        children = {experiment.child for experiment in self._study.experiments if name in experiment.parent}
        guarded = sorted(map(self.held_out, children), key=lambda job: job.lineage)
        return self._split(name, self._hold_out(name, test=0, pivot=1, others=guarded), guarded)

    def _finished_parents(self, child: str) -> list[str]:
        experiments = (experiment for experiment in self._study.experiments if experiment.child == child)
        return sorted({experiment.parent_model for experiment in experiments if experiment.parent_model})

    def _set(self, given: int | tuple[File, File] | None) -> Any:
        return [self.file(file) for file in given] if isinstance(given, tuple) else given

    def _hold_out(self, name: str, **arguments: Any) -> Job:
        corpus = self._study.corpora[name]
        arguments |= {"corpus": self.clean(name), "dev": self._set(corpus.dev), "by": corpus.split}
        return Job("hold_out", corpus.pair, arguments | {"study_seed": self._study.seed})

    def _split(self, name: str, held_out: Job, others: Sequence[Job]) -> Job:
        corpus = self._study.corpora[name]
        arguments = {"corpus": self.clean(name), "held_out": held_out, "others": others, "limit": corpus.limit}
        return Job("split", corpus.pair, arguments)


def _wheel(requirement: str, sha256: str) -> Job:
    name = re.sub(r"[^\w.]+", "-", requirement) + ".whl"
    return Job("download", name, {"name": name, "requirement": requirement, "sha256": sha256})
