"""A study file, typed and checked before any job starts."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, NonNegativeInt, PositiveInt, model_validator

from graftmt.decoding.settings import Decoding
from graftmt.errors import unknown
from graftmt.evaluation.results import FLOORS
from graftmt.evaluation.settings import Table
from graftmt.model.architecture import Architecture
from graftmt.section import Section, parse
from graftmt.study.corpora import NAME, Corpus
from graftmt.study.files import merge
from graftmt.study.recipes import Changes, Phase, Step, built_in
from graftmt.text.subwords import Subwords
from graftmt.text.words import Segmenter, TextRules
from graftmt.training.settings import Training
from graftmt.transfer.settings import Adaptation, Backtranslation

Name = Annotated[str, Field(pattern=NAME)]
Names = Annotated[list[str], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)]

# Where a phase differs from `Training`'s defaults.
PHASE_DEFAULTS: dict[str, dict[str, Any]] = {
    "scratch": {"dropout": 0.2},
    "parent": {},
    "second_parent": {},
    "multilingual": {},
    "hybrid": {},
    "child": {"dropout": 0.2, "learning_rate": 0.0015},
    "graft": {"learning_rate": 0.002, "warmup": 20, "cooldown": 0.8},
    "adapt": {"optimizer": "adamw", "learning_rate": 1e-4, "epochs": 25},
    "pretraining": {"learning_rate": 1e-3, "epochs": 25},
}


class Phases(Training):
    """Keys here hold for every training. Under the name of a phase, they hold for that phase alone."""

    scratch: Training | None = Field(None, description="A child trained from nothing.")
    parent: Training | None = Field(None, description="A parent trained from nothing.")
    second_parent: Training | None = Field(None, description="The parent's further training on a second corpus.")
    multilingual: Training | None = Field(None, description="Parents and children together, from nothing.")
    hybrid: Training | None = Field(None, description="Parent and child text together.")
    child: Training | None = Field(None, description="The child's fine-tuning.")
    graft: Training | None = Field(None, description="The one training of the method `graft`.")
    adapt: Training | None = Field(None, description="BATL's adaptation.")
    pretraining: Training | None = Field(None, description="The language models of XLM and RE-LM.")

    def of(self, phase: Phase) -> Training:
        given = self.model_dump(exclude_unset=True)
        common = {key: value for key, value in given.items() if key not in PHASE_DEFAULTS}
        return Training(**PHASE_DEFAULTS[phase] | common | (given.get(phase) or {}))


class Experiment(Section):
    """One child with its parent."""

    child: str = Field(description="The child's corpus.")
    parent: Names = Field([], description="The parent's corpus, or several to mix.")
    second_parent: str | None = Field(None, description="A corpus on which the parent is then trained further.")
    parent_model: str | None = Field(None, description="A finished model, used instead of training the parent.")
    methods: Names | None = Field(None, description="By default the study's.")
    seeds: PositiveInt | None = Field(None, description="By default the study's.")
    set: Changes = Field({}, description="Settings that differ for this experiment.")

    @property
    def all_parents(self) -> list[str]:
        return [*self.parent, *filter(None, [self.second_parent])]


class Study(Section):
    """The top level of a study file."""

    name: Name = Field(description="Results go to `results/NAME`.")
    base: str | None = Field(None, description="A study file, beside this one, whose settings this one changes.")
    corpora: dict[Name, Corpus] = Field(description="Parallel corpora, by name.")
    experiments: list[Experiment] = Field(min_length=1, description="Which child is grafted onto which parent.")
    methods: Names = Field(["scratch", "htl", "batl", "graft"], description="The recipes to compare.")
    seed: NonNegativeInt = Field(1, description="Decides the splits and every random draw.")
    seeds: PositiveInt = Field(1, description="How often the child's stages are repeated. The parent is shared.")
    mirror: str | None = Field(None, description="A folder or address with each download as HOST/PATH.")
    word_bleu: Segmenter | None = Field(None, description="Also give lower-cased BLEU on words, by this segmenter.")
    threads: PositiveInt | None = Field(None, description="Cores for each training. By default children share them.")
    gpus: PositiveInt = Field(1, description="GPUs of one machine that each `train` stage spans, sharing each batch.")
    recipes: dict[Name, list[Step]] = Field({}, description="Methods of your own.")
    for_method: dict[Name, Changes] = Field({}, description="Settings that differ for a method.")
    tables: dict[Name, Table] = Field({}, description="Tables besides `main`, or in place of it.")
    text: TextRules = Field(default_factory=TextRules, description="Steps before subwords.")
    subwords: Subwords = Field(default_factory=Subwords, description="Vocabularies.")
    model: Architecture = Field(default_factory=Architecture, description="The shape of new models.")
    training: Phases = Field(default_factory=Phases, description="Optimiser, schedule and stopping.")
    adaptation: Adaptation = Field(default_factory=Adaptation, description="BATL's objectives.")
    backtranslation: Backtranslation = Field(default_factory=Backtranslation, description="Synthetic text.")
    decoding: Decoding = Field(default_factory=Decoding, description="Search.")

    @classmethod
    def expand(cls, given: Any) -> Any:
        """A corpus named SRC-TGT needs no `langs`."""
        if not isinstance(given, dict) or not isinstance(given.get("corpora"), dict):
            return given
        return given | {
            "corpora": {
                name: {"langs": name.split("-")} | corpus
                if isinstance(corpus, dict) and str(name).count("-") == 1
                else corpus
                for name, corpus in given["corpora"].items()
            }
        }

    @model_validator(mode="after")
    def _names_exist(self) -> Self:
        if self.name in ("store", "reference"):
            raise ValueError(f"name: results/{self.name} has another use; choose another name")
        if taken := set(FLOORS) & set(self.recipes):
            raise ValueError(f"recipes: '{taken.pop()}' is the name of a floor; choose another")
        recipes = self.all_recipes
        _require("methods", "method", self.methods, recipes)
        _require("for_method", "method", self.for_method, recipes)
        for number, experiment in enumerate(self.experiments):
            _require(f"experiments.{number}", "corpus", [experiment.child, *experiment.all_parents], self.corpora)
            _require(f"experiments.{number}.methods", "method", experiment.methods or [], recipes)
            if experiment.child in experiment.all_parents:
                raise ValueError(f"experiments.{number}: '{experiment.child}' cannot be its own parent")
        return self

    def methods_of(self, experiment: Experiment) -> list[str]:
        return self.methods if experiment.methods is None else experiment.methods

    def parent_model(self, experiment: Experiment) -> str | None:
        """The finished model that an experiment starts from, if any."""
        alone = len(experiment.all_parents) == 1
        return experiment.parent_model or (self.corpora[experiment.all_parents[0]].model if alone else None)

    @property
    def all_recipes(self) -> dict[str, list[Step]]:
        return built_in() | self.recipes

    def adjusted(self, changes: Mapping[Any, Mapping[str, Any]]) -> Self:
        """A copy with the settings of a recipe's `set` step."""
        sections = {}
        for name, change in changes.items():
            old = getattr(self, name)
            sections[name] = parse(type(old), merge(old.model_dump(exclude_unset=True), change), f"set.{name}")
        return self.model_copy(update=sections)

    def for_system(self, experiment: Experiment, method: str) -> Self:
        """A copy with the changes of the child, then of the method, then of the experiment."""
        changes = merge(self.corpora[experiment.child].set, self.for_method.get(method, {}))
        return self.adjusted(merge(changes, experiment.set))

    def label(self, corpus: str) -> str:
        """A corpus in results: SRC-TGT, or its name if it has a twin with the same languages."""
        pair = self.corpora[corpus].pair
        return pair if [other.pair for other in self.corpora.values()].count(pair) == 1 else corpus


def _require(where: str, kind: str, names: Iterable[str], valid: Mapping[str, Any]) -> None:
    for name in names:
        if name not in valid:
            raise ValueError(f"{where}: {unknown(kind, name, valid)}")
