"""Turning one method of one experiment into its chain of jobs."""

from collections.abc import Sequence
from typing import Any

from graftmt.errors import UserError
from graftmt.study.data import DataPlan
from graftmt.study.jobs import Job
from graftmt.study.recipes import Graft, Role, Step, Train, unfold
from graftmt.study.settings import Experiment, Study
from graftmt.text.languages import language, same_language
from graftmt.text.romanize import romanizable


class Chain:
    """The jobs of one system for one seed. Only stages that the child's text has reached differ by seed."""

    def __init__(self, study: Study, data: DataPlan, experiment: Experiment, method: str, repeat: int) -> None:
        self.study, self._data, self._experiment, self._repeat = study, data, experiment, repeat
        self._child_langs = study.corpora[experiment.child].langs
        self._model: Job | None = None
        self._langs = self._child_langs  # of the model so far
        self._reached_child = self._trained = False
        self._grafted: str | None = None  # the side that was last given a table of its own
        self.parent: Job | None = None  # the last trained model that knows nothing of the child
        self.uses_parent = False
        recipes = study.all_recipes
        if experiment.parent_model:
            recipes["parent"] = [Step(pretrained=experiment.parent_model)]
        try:
            for step in unfold(method, recipes):
                self._take(step)
            if not self._trained:
                raise UserError("it trains nothing: add a train step")
        except UserError as error:
            raise UserError(f"method '{method}' for {experiment.child}: {error}") from None

    @property
    def model(self) -> Job:
        if self._model is None:
            raise UserError("there is no model yet: start with a graft, pretrained or use step")
        return self._model

    def _take(self, step: Step) -> None:
        if step.set:
            self.study = self.study.adjusted(step.set)
        elif step.pretrained:
            self._model, self._langs = self._data.pretrained(step.pretrained)
            self.parent, self.uses_parent, self._trained = self._model, True, True
        elif step.graft:
            self._graft(step.graft)
        elif step.train:
            self._train(step.train)
        elif step.adapt:
            self._adapt()

    def _texts(self, roles: Sequence[Role]) -> list[tuple[Role, tuple[str, str], Job]]:
        """The corpora that play some roles, each with its languages and training text."""
        experiment, texts = self._experiment, []
        for role in roles:
            names = [experiment.child] if role == "child" else experiment.parent
            if not names:
                raise UserError("it needs the parent's text: give the experiment a `parent` corpus")
            self._reached_child |= role == "child"
            self.uses_parent |= role == "parent"
            text = self._data.as_child if role == "child" else self._data.as_parent
            texts += [(role, self.study.corpora[name].langs, text(name)) for name in names]
        return texts

    def _add(self, rule: str, label: str, langs: Sequence[str], **arguments: Any) -> None:
        seed = self.study.seed + self._repeat * self._reached_child
        self._model = Job(rule, "-".join((label, *langs)), arguments | {"study_seed": seed})

    def _new_side(self) -> str:
        source, target = (same_language(*pair) for pair in zip(self._langs, self._child_langs, strict=True))
        if not source and not target:
            raise UserError(
                f"it keeps one side of the parent, but {'-'.join(self._langs)} and {'-'.join(self._child_langs)} "
                "share neither source nor target: choose another parent, or a method such as htl"
            )
        return "source" if target else "target"

    def _graft(self, step: Graft) -> None:
        study, texts = self.study, self._texts(step.text)
        _, langs, last = texts[-1]
        sides = ["source", "target"] if step.side == "both" else [self._new_side()]
        # Romanisation that would change nothing must not cost a second parent.
        latin = study.text.romanize and any(language(pair[0]) in romanizable() for _, pair, _ in texts)
        rules = study.text.model_copy(update={"romanize": latin})
        arguments = {"corpora": [job for *_, job in texts], "sides": sides, "rules": rules, "settings": study.subwords}
        subwords = Job("subwords", "-".join(langs), arguments)
        if self._model is None and step.side == "both":
            self._add("graft", "new", langs, subwords=subwords, shape=study.model)
        else:
            corpus = last if step.rows.endswith("-pc") else None
            self._add("graft", step.rows, langs, subwords=subwords, model=self.model, rows=step.rows, corpus=corpus)
        self._grafted = sides[0] if step.side == "new" else None

    def _train(self, step: Train) -> None:
        model, texts = self.model, self._texts(step.corpora)
        self._langs, self._trained = texts[-1][1], True
        self._add(
            "train",
            step.phase,
            self._langs,
            model=model,
            corpora=[job for *_, job in texts],
            weights=[step.weights.get(role, 1) for role, *_ in texts],
            settings=self.study.training.of(step.phase),
            shared=not self._reached_child,
        )
        if not self._reached_child:
            self.parent = self._model

    def _adapt(self) -> None:
        if not self._grafted or not self.parent:
            raise UserError("adapt must follow a parent and a graft with side: new")
        settings = self.study.adaptation
        texts = self._texts(["child", "parent"] if "gan" in settings.objectives else ["child"])
        self._add(
            "adapt",
            self._grafted,
            self._child_langs,
            model=self.model,
            parent=self.parent,
            side=self._grafted,
            corpora=[job for *_, job in texts[:2]],
            adaptation=settings,
            settings=self.study.training.of("adapt"),
        )
