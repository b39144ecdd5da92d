"""Turning one method of one experiment into its chain of jobs."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from graftmt.errors import UserError
from graftmt.study.data import DataPlan
from graftmt.study.jobs import Job
from graftmt.study.recipes import Adapt, Gloss, Graft, Role, Step, Train, unfold
from graftmt.study.settings import Experiment, Study
from graftmt.text.languages import language, same_language
from graftmt.text.romanize import romanizable
from graftmt.transfer.grafting import ALIGNED

_PARENT_ROLES = {"parent", "second_parent", "last_parent"}


class Text(NamedTuple):
    role: Role
    langs: tuple[str, str]
    job: Job


class Chain:
    """The jobs of one system for one seed. With `reverse`, every corpus has its sides swapped."""

    def __init__(
        self, study: Study, data: DataPlan, experiment: Experiment, method: str, repeat: int, reverse: bool = False
    ) -> None:
        self.study, self._data, self._experiment, self._reverse = study, data, experiment, reverse
        self._child_langs = self._langs = self._oriented(experiment.child)  # `_langs` are the model's so far
        self._model: Job | None = None
        self._synthetic: list[Text] | None = None
        self._reached_child = self._trained = False
        self._grafted: str | None = None  # the side that was last given a table of its own
        self.parent: Job | None = None  # the last trained model that knows nothing of the child
        self.method, self.seed, self.uses_parent = method, study.seed + repeat, False
        self.lowercase = False  # whether the model writes in lower case alone
        recipes = study.all_recipes
        if (finished := study.parent_model(experiment)) and not reverse:
            recipes["parent"] = [Step(pretrained=finished)]
        try:
            self.study = study if reverse else study.for_system(experiment, method)
            steps = list(unfold(method, recipes))
            # Seeds share everything up to the last training that is on parents alone.
            shared = max(
                (i for i, step in enumerate(steps) if step.trains_on and step.trains_on <= _PARENT_ROLES), default=-1
            )
            for index, step in enumerate(steps):
                self._repeat = repeat * (index > shared)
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
            self._model, self._langs, self.lowercase = self._data.pretrained(step.pretrained)
            self.parent, self.uses_parent, self._trained = self._model, True, True
        elif step.graft:
            self._graft(step.graft)
        elif step.train:
            self._train(step.train)
        elif step.adapt:
            self._adapt(step.adapt)
        elif step.backtranslate:
            self._backtranslate()
        elif step.gloss:
            self._gloss(step.gloss)
        elif step.shortlist:
            arguments = {"model": self.model, "corpus": self._texts(["child"])[0].job}
            self._model = Job("shortlist", "-".join(self._child_langs), arguments)

    def _oriented(self, corpus: str) -> tuple[str, str]:
        source, target = self.study.corpora[corpus].langs
        return (target, source) if self._reverse else (source, target)

    def _texts(self, roles: Sequence[Role]) -> list[Text]:
        texts = []
        for role in roles:
            if role == "synthetic":
                if self._synthetic is None:
                    raise UserError("there is no synthetic corpus yet: add a gloss or backtranslate step")
                texts += self._synthetic
                continue
            self._reached_child |= role not in _PARENT_ROLES
            self.uses_parent |= role in _PARENT_ROLES
            for name, job in self._data.playing(role, self._experiment):
                langs = self._oriented(name)
                texts.append(Text(role, langs, Job("flip", "-".join(langs), {"corpus": job}) if self._reverse else job))
        return texts

    def _stage(self, rule: str, label: str, langs: Sequence[str], **arguments: Any) -> Job:
        return Job(rule, "-".join((label, *langs)), arguments | {"study_seed": self.study.seed + self._repeat})

    def _new_side(self, langs: tuple[str, str]) -> str:
        """The side on which the child's language is not the one of `langs`."""
        source, target = (same_language(*pair) for pair in zip(langs, self._child_langs, strict=True))
        if not source and not target:
            raise UserError(
                f"it keeps one side of the parent, but {'-'.join(langs)} and {'-'.join(self._child_langs)} "
                "share neither source nor target: choose another parent, or a method such as htl"
            )
        return "source" if target else "target"

    def _graft(self, step: Graft) -> None:
        study, texts = self.study, self._texts(step.text)
        if not texts:
            raise UserError(f"the experiment has no corpus for {', '.join(step.text)}")
        langs = texts[-1].langs
        sides = ["source", "target"] if step.side == "both" else [self._new_side(self._langs)]
        # Romanisation that would change nothing must not cost a second parent.
        latin = study.text.romanize and any(language(text.langs[0]) in romanizable() for text in texts)
        rules = study.text.model_copy(update={"romanize": latin})
        arguments = {
            "corpora": [text.job for text in texts],
            "sides": sides,
            "rules": rules,
            "settings": study.subwords,
        }
        if "target" in sides:
            self.lowercase = rules.lowercase
        subwords = Job("subwords", "-".join(langs), arguments)
        if self._model is None and step.side == "both":
            shape = study.model if study.model.model_fields_set else None
            self._model = self._stage("graft", "new", langs, subwords=subwords, shape=shape)
        else:
            options = {"corpus": texts[-1].job if step.rows in ALIGNED else None, "extend": step.extend}
            if step.rows == "pivot":
                options["parent_corpus"] = self._texts(["last_parent"])[-1].job
            self._model = self._stage(
                "graft", step.rows, langs, subwords=subwords, model=self.model, rows=step.rows, **options
            )
        self._grafted = sides[0] if step.side == "new" else None

    def _train(self, step: Train) -> None:
        model, texts = self.model, self._texts(step.corpora)
        if not texts:  # a stage for a second parent, which this experiment does not have
            return
        self._langs, self._trained, settings = texts[-1].langs, True, self.study.training.of(step.phase)
        arguments: dict[str, Any] = {
            "model": model,
            "corpora": [text.job for text in texts],
            "weights": [step.weights.get(text.role, 1) for text in texts],
            "shared": not self._reached_child,
        }
        if step.consistency:
            arguments["teacher"] = self._teacher(step, texts[-1])
        if not settings.model_fields_set & {"epochs", "steps"}:
            arguments["sized_as"] = step.phase
        rates = settings.search or [settings.learning_rate]
        variants = (settings.model_copy(update={"learning_rate": rate, "search": None}) for rate in rates)
        tried = [self._stage("train", step.phase, self._langs, settings=each, **arguments) for each in variants]
        self._model = tried[0] if len(tried) == 1 else Job("select", tried[0].label, {"models": tried})
        if not self._reached_child:
            self.parent = self._model

    def _teacher(self, step: Train, text: Text) -> dict[str, Any]:
        if self._grafted != "source" or not self.parent or step.corpora != ["child"] or self._reverse:
            raise UserError("consistency needs a parent with the child's target, a graft with side: new, and [child]")
        reverse = Chain(self.study, self._data, self._experiment, "parent", 0, reverse=True).model
        retold = Job("retell", "-".join(text.langs), {"model": reverse, "corpus": text.job})
        return {"model": self.parent, "retold": retold, "weight": step.consistency}

    def _adapt(self, step: Adapt) -> None:
        model, settings, text = self.model, self.study.adaptation, self._texts([step.text])[0]
        if self._grafted:
            columns = [self._grafted]
        elif step.languages == "shared":
            columns = ["target" if self._new_side(text.langs) == "source" else "source"]
        else:
            columns = ["source", "target"]
        adversary = {}
        if "gan" in settings.objectives:
            if not self._grafted or not self.parent:
                raise UserError("adapt must follow a parent and a graft with side: new, for the objective gan")
            adversary = {"parent": self.parent, "parent_corpus": self._texts(["last_parent"])[0].job}
        if "tlm" in settings.objectives and self._grafted:
            raise UserError("the objective tlm needs one vocabulary for both sides: graft with side: both")
        side = self._grafted or "source"
        self._model = self._stage(
            "adapt",
            side,
            text.langs,
            model=model,
            side=side,
            corpus=text.job,
            columns=columns,
            mirror=step.mirror,
            adaptation=settings,
            settings=self.study.training.of(step.phase),
            shared=not self._reached_child,
            **adversary,
        )

    def _backtranslate(self) -> None:
        settings, text = self.study.backtranslation, self._texts(["last_parent"])[0]
        if self._reverse or not same_language(text.langs[1], self._child_langs[1]):
            raise UserError("it back-translates the parent's target text, so parent and child must share their target")
        reverse = Chain(self.study, self._data, self._experiment, settings.reverse, self._repeat, reverse=True)
        self._synthesise("backtranslate", text, model=reverse.model, lines=settings.lines)

    def _gloss(self, step: Gloss) -> None:
        *_, text, child = self._texts(["last_parent", "child"])
        self._synthetic = []
        if same_language(text.langs[1], child.langs[1]) and not self._reverse:
            self._synthesise("gloss", text, child=child.job, lines=step.lines)

    def _synthesise(self, rule: str, text: Text, **arguments: Any) -> None:
        arguments |= {"corpus": text.job, "held_out": self._data.held_out(self._experiment.child)}
        self._synthetic = [Text("synthetic", self._child_langs, Job(rule, "-".join(self._child_langs), arguments))]
