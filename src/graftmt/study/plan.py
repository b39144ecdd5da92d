"""Every job of a study, from downloads to tables. The Snakefile only looks jobs up here."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

from graftmt.errors import UserError, unknown
from graftmt.evaluation.results import FLOORS, NO_PARENT
from graftmt.evaluation.settings import Table
from graftmt.section import parse
from graftmt.study.chains import Chain
from graftmt.study.data import DataPlan
from graftmt.study.files import with_base
from graftmt.study.gpus import visible_gpus
from graftmt.study.jobs import Job
from graftmt.study.settings import Experiment, Study
from graftmt.study.tables import System, plan_table


class Plan:
    def __init__(self, config: Mapping[str, Any], origin: Path) -> None:
        """`origin` is the study's file."""
        self.study = parse(Study, with_base(dict(config), origin), origin.name)
        self.folder = f"results/{self.study.name}"
        self._data = DataPlan(self.study)
        self._systems: dict[tuple[str, str, str], System] = {}
        self._parents: dict[str, Job] = {}
        self._credits: dict[str, dict[str, list[str]]] = {}  # by child and parent
        try:
            planned = [(experiment, self._chains(experiment)) for experiment in self.study.experiments]
            # Ignoring case raises a score, so it is ignored for all of a child's systems or for none.
            uncased = {each.child for each, chains in planned if any(chain.lowercase for chain in chains)}
            for experiment, chains in planned:
                self._add_experiment(experiment, chains, experiment.child in uncased)
            self.results = list(self._results())
        except UserError as error:
            raise UserError(f"{origin.name}: {error}") from None
        self.jobs = _closure(self.results, {})

    @cached_property
    def systems(self) -> list[System]:
        children = list(dict.fromkeys(system["child"] for system in self._systems.values()))
        return sorted(self._systems.values(), key=lambda system: children.index(system["child"]))

    def targets(self) -> list[str]:
        """The results, and each score, so that a missing one is noticed whatever Snakemake remembers."""
        return [job.file for job in (*self.results, *(job for job in self.jobs.values() if job.rule == "score"))]

    def downloads(self) -> list[str]:
        return [path for path, job in self.jobs.items() if job.rule == "download"]

    def job(self, path: str) -> Job:
        if path not in self.jobs:
            raise UserError(unknown("target", path, (job.path for job in self.results)))
        return self.jobs[path]

    def threads(self, cores: int) -> int:
        """Small models use one core each better than two together, so the children share the machine, as GPUs do."""
        children = len({each.child for each in self.study.experiments})
        return self.study.threads or max(1, cores // max(children, len(visible_gpus()) // self.study.gpus))

    def _texts(self) -> dict[str, Job]:
        """The training text of each parent and child."""
        study = self.study
        texts = {name: self._data.as_parent(name) for each in study.experiments for name in each.all_parents}
        texts |= {each.child: self._data.as_child(each.child) for each in study.experiments}
        return {study.label(name): text for name, text in texts.items()}

    def _chains(self, experiment: Experiment) -> list[Chain]:
        systems = product(self.study.methods_of(experiment), range(experiment.seeds or self.study.seeds))
        return [Chain(self.study, self._data, experiment, method, repeat) for method, repeat in systems]

    def _add_experiment(self, experiment: Experiment, chains: list[Chain], uncased: bool) -> None:
        study, data = self.study, self._data
        held_out, pair = data.held_out(experiment.child), study.corpora[experiment.child].pair
        parent = "+".join(map(study.label, experiment.parent))
        if experiment.second_parent:
            parent += f"-then-{study.label(experiment.second_parent)}"
        parent = parent or Path(experiment.parent_model or "").name
        corpora = (study.corpora[name] for name in (experiment.child, *experiment.all_parents))
        credits = [f"{corpus.pair} is from {corpus.origin}. Terms: {corpus.terms}" for corpus in corpora]
        self._credits.setdefault(study.label(experiment.child), {}).update({NO_PARENT: credits[:1], parent: credits})
        scoring = {"held_out": held_out, "segmenter": study.word_bleu} | ({"lowercase": True} if uncased else {})

        def add(parent: str, method: str, seed: int, output: Job, model: Job | None) -> None:
            key = {"child": study.label(experiment.child), "parent": parent, "method": method}
            runs = self._systems.setdefault((key["child"], parent, method), key | {"runs": []})["runs"]
            score = Job("score", pair, {"output_of": output} | scoring)
            same = [run for run in runs if run["seed"] == seed]
            if not same:
                runs.append({"seed": seed, "score": score, "model": model})
            elif same[0]["score"].identity != score.identity:
                raise UserError(f"two experiments give {key['child']} different parents named '{parent}': rename one")

        for floor in FLOORS:
            arguments = {"kind": floor, "corpus": data.as_child(experiment.child), "held_out": held_out}
            add(NO_PARENT, floor, study.seed, Job("floor", f"{floor}-{pair}", arguments), None)
        for chain in chains:
            output = Job(
                "translate", pair, {"model": chain.model, "held_out": held_out, "settings": chain.study.decoding}
            )
            add(parent if chain.uses_parent else NO_PARENT, chain.method, chain.seed, output, chain.model)
            if chain.parent and not study.parent_model(experiment):
                self._parents.setdefault(parent, chain.parent)

    def _results(self) -> Iterator[Job]:
        systems = self.systems
        yield (scores := Job("scores", "scores", {"systems": systems}, target=f"{self.folder}/scores.tsv"))
        needed = _closure([scores], {})
        tables = {"main": Table()} | self.study.tables
        for name, table in tables.items():
            yield self._table(name, table)
        for child in dict.fromkeys(system["child"] for system in systems if system["method"] not in FLOORS):
            own = [system for system in systems if system["child"] == child]
            yield Job(
                "best", child, {"systems": own, "credits": self._credits[child]}, target=f"{self.folder}/best/{child}"
            )
        for name, model in self._parents.items():
            yield Job("pretrained", name, {"folder": model}, target=f"{self.folder}/parents/{name}")
        corpora = {label: text for label, text in self._texts().items() if text.path in needed}
        contents = {"name": self.study.name, "systems": systems, "corpora": corpora}
        yield Job("report", "report", contents, target=f"{self.folder}/report.html")
        arguments = {"table": self._table("main", tables["main"]), "systems": systems}
        yield Job("summary", "summary", arguments, target=f"{self.folder}/summary.txt")

    def _table(self, name: str, table: Table) -> Job:
        if table.kind != "corpora":
            return plan_table(name, table, self.systems, f"{self.folder}/tables")
        segmenter = self.study.word_bleu or "rjieba"
        corpora = {
            label: Job(
                "sizes", text.label, {"corpus": text, "held_out": text.arguments["held_out"], "segmenter": segmenter}
            )
            for label, text in self._texts().items()
        }
        arguments = {"caption": table.caption, "corpora": corpora, "segmenter": segmenter}
        return Job("corpus_table", name, arguments, target=f"{self.folder}/tables/{name}")


def _closure(jobs: Iterable[Job], found: dict[str, Job]) -> dict[str, Job]:
    """These jobs and all that they need, by path."""
    for job in jobs:
        if job.path not in found:
            found[job.path] = job
            _closure(job.inputs, found)
    return found
