"""Planning the jobs that lead from a corpus's origin to its training text and held-out sets."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from graftmt.errors import UserError
from graftmt.study.corpora import Corpus, File
from graftmt.study.jobs import Job, LocalFiles
from graftmt.study.origins import file_origin, model_origin, wheel_origin
from graftmt.study.recipes import Role, unfold
from graftmt.study.settings import Experiment, Study
from graftmt.text.languages import same_language


class DataPlan:
    """Which text must stay clear of which test set depends on the experiments, so adding a method moves no split."""

    def __init__(self, study: Study) -> None:
        self._study = study
        self._file, self.pretrained = cache(file_origin), cache(model_origin)
        for name in ("clean", "held_out", "as_child", "as_parent"):
            setattr(self, name, cache(getattr(self, name)))

    def clean(self, name: str) -> Job:
        corpus = self._study.corpora[name]
        files: Sequence[Job | LocalFiles]
        options: dict[str, Any] = {} if corpus.check else {"check": False}
        if corpus.gettext:
            kind, files = "gettext", [wheel_origin(*wheel) for wheel in sorted(corpus.gettext.items())]
        elif corpus.file:
            kind, files = "files", [self._file(corpus.file)]
            options["layout"] = corpus.file.layout(corpus.columns)
        elif corpus.files:
            kind, files = "files", [self._file(file) for file in corpus.files]
        else:
            kind, files = "opus", [self._file(corpus.archive)]
        arguments = {"kind": kind, "files": files, "langs": corpus.langs, "settings": corpus.cleaning}
        return Job("clean", corpus.pair, arguments | options)

    def held_out(self, child: str) -> Job:
        """A child's dev and test sets, chosen outside the text of any finished model that it starts from."""
        corpus, study = self._study.corpora[child], self._study
        experiments = [experiment for experiment in study.experiments if experiment.child == child]
        methods = {name for each in experiments for name in study.methods_of(each)}
        named = [step.pretrained for method in methods for step in unfold(method, study.all_recipes)]
        finished = sorted(set(filter(None, [*named, *map(study.parent_model, experiments)])))
        models = [self.pretrained(location) for location in finished]
        langs = [study.corpora[name].langs for experiment in experiments for name in experiment.parent]
        targets = [target for _, target in (*langs, *(model.langs for model in models))]
        # Draw by the language shared with the parent, so that related corpora hold out the same sentences.
        pivot = int(not targets or any(same_language(target, corpus.langs[1]) for target in targets))
        # A Marian checkpoint records no text.
        recorded = [model.job for model in models if "folder" in model.job.arguments]
        return self._hold_out(child, test=self._set(corpus, corpus.test), pivot=pivot, models=recorded)

    def as_child(self, name: str) -> Job:
        return self._split(name, self.held_out(name), [])

    def as_parent(self, name: str) -> Job:
        """A parent's text, without the dev and test sentences of any of its children."""
        children = {experiment.child for experiment in self._study.experiments if name in experiment.all_parents}
        guarded = sorted(map(self.held_out, children), key=lambda job: job.lineage)
        return self._split(name, self._hold_out(name, test=0, pivot=1, others=guarded), guarded)

    def playing(self, role: Role, experiment: Experiment) -> list[tuple[str, Job]]:
        """The corpora that play a role in an experiment, with their training text."""
        child, second = experiment.child, [experiment.second_parent] if experiment.second_parent else []
        if role == "child":
            return [(child, self.as_child(child))]
        if role == "siblings":
            family = {other.child for other in self._study.experiments if other.parent == experiment.parent}
            guard = [self.held_out(child)]
            return [(name, self._split(name, self.held_out(name), guard)) for name in sorted(family - {child})]
        if not experiment.parent and role != "second_parent":
            raise UserError("it needs the parent's text: give the experiment a `parent` corpus")
        names = {"parent": experiment.parent, "second_parent": second, "last_parent": second or experiment.parent}
        return [(name, self.as_parent(name)) for name in names[role]]

    def _set(self, corpus: Corpus, given: int | File | tuple[File, File] | None) -> Any:
        if isinstance(given, File):
            return (self._file(given), given.layout(corpus.columns))
        return [self._file(file) for file in given] if isinstance(given, tuple) else given

    def _hold_out(self, name: str, **arguments: Any) -> Job:
        corpus = self._study.corpora[name]
        arguments |= {"corpus": self.clean(name), "dev": self._set(corpus, corpus.dev), "by": corpus.split}
        return Job("hold_out", corpus.pair, arguments | {"study_seed": self._study.seed})

    def _split(self, name: str, held_out: Job, others: Sequence[Job]) -> Job:
        corpus = self._study.corpora[name]
        arguments = {"corpus": self.clean(name), "held_out": held_out, "others": others, "limit": corpus.limit}
        return Job("split", corpus.pair, arguments)
