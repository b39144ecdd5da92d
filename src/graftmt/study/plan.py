"""Every job of a study, from downloads to tables. The Snakefile only looks jobs up here."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import PurePath
from typing import Any

from graftmt.errors import UserError, unknown
from graftmt.evaluation.results import FLOORS, NO_PARENT
from graftmt.evaluation.settings import Mark, Table
from graftmt.section import parse
from graftmt.study.chains import Chain
from graftmt.study.data import DataPlan
from graftmt.study.jobs import Job
from graftmt.study.settings import Experiment, Study

System = dict[str, Any]  # the fields of `evaluation.results.System`, with jobs in place of folders


class Plan:
    def __init__(self, config: Mapping[str, Any], origin: str = "the study") -> None:
        self.study = parse(Study, dict(config), origin)
        self.folder = f"results/{self.study.name}"
        self._data = DataPlan(self.study)
        self._systems: dict[tuple[str, str, str], System] = {}
        self._parents: dict[str, Job] = {}
        try:
            for experiment in self.study.experiments:
                self._add_experiment(experiment)
            self.results = list(self._results())
        except UserError as error:
            raise UserError(f"{origin}: {error}") from None
        self.jobs: dict[str, Job] = {}
        self._collect(self.results)

    @property
    def systems(self) -> list[System]:
        children = list(dict.fromkeys(system["child"] for system in self._systems.values()))
        return sorted(self._systems.values(), key=lambda system: children.index(system["child"]))

    def targets(self) -> list[str]:
        return [job.file for job in self.results]

    def downloads(self) -> list[str]:
        return [path for path, job in self.jobs.items() if job.rule == "download"]

    def job(self, path: str) -> Job:
        if path not in self.jobs:
            raise UserError(unknown("target", path, (job.path for job in self.results)))
        return self.jobs[path]

    def threads(self, cores: int) -> int:
        """Small models use one core each better than two together, so the children share the machine."""
        return self.study.threads or max(1, cores // len({each.child for each in self.study.experiments}))

    def _collect(self, jobs: Iterable[Job]) -> None:
        for job in jobs:
            if job.path not in self.jobs:
                self.jobs[job.path] = job
                self._collect(job.inputs)

    def _add_experiment(self, experiment: Experiment) -> None:
        study, data = self.study, self._data
        held_out, pair = data.held_out(experiment.child), study.corpora[experiment.child].pair
        parent = "+".join(map(study.label, experiment.parent))
        if experiment.parent_model:
            parent = PurePath(experiment.parent_model).name

        def add(parent: str, method: str, seed: int, output: Job, model: Job | None) -> None:
            key = {"child": study.label(experiment.child), "parent": parent, "method": method}
            runs = self._systems.setdefault((key["child"], parent, method), key | {"runs": []})["runs"]
            score = Job("score", pair, {"output_of": output, "held_out": held_out})
            same = [run for run in runs if run["seed"] == seed]
            if not same:
                runs.append({"seed": seed, "score": score, "model": model})
            elif same[0]["score"].identity != score.identity:
                raise UserError(f"two experiments give {key['child']} different parents named '{parent}': rename one")

        for floor in FLOORS:
            arguments = {"kind": floor, "corpus": data.as_child(experiment.child), "held_out": held_out}
            add(NO_PARENT, floor, study.seed, Job("floor", f"{floor}-{pair}", arguments), None)
        for method in study.methods if experiment.methods is None else experiment.methods:
            for repeat in range(experiment.seeds or study.seeds):
                chain = Chain(study, data, experiment, method, repeat)
                arguments = {"model": chain.model, "held_out": held_out, "settings": chain.study.decoding}
                output = Job("translate", pair, arguments)
                add(parent if chain.uses_parent else NO_PARENT, method, study.seed + repeat, output, chain.model)
                if chain.parent and not experiment.parent_model:
                    self._parents.setdefault(parent, chain.parent)

    def _results(self) -> Iterator[Job]:
        systems = self.systems
        yield Job("scores", "scores", {"systems": systems}, target=f"{self.folder}/scores.tsv")
        tables = {"main": Table()} | self.study.tables
        for name, table in tables.items():
            yield self._table(name, table)
        for child in dict.fromkeys(system["child"] for system in systems if system["method"] not in FLOORS):
            own = [system for system in systems if system["child"] == child]
            yield Job("best", child, {"systems": own}, target=f"{self.folder}/best/{child}")
        for name, model in self._parents.items():
            yield Job("pretrained", name, {"folder": model}, target=f"{self.folder}/parents/{name}")
        arguments = {"table": self._table("main", tables["main"]), "systems": systems}
        yield Job("summary", "summary", arguments, target=f"{self.folder}/summary.txt")

    def _table(self, name: str, table: Table) -> Job:
        systems = self.systems
        methods = list(dict.fromkeys(system["method"] for system in systems))
        if table.marks is None:
            table = table.model_copy(update={"marks": [Mark(symbol="+", against="scratch")] * ("scratch" in methods)})
        against = [mark.against for mark in table.marks or []]
        filters = {"method": table.methods, "child": table.children, "parent": table.parents}
        for field, wanted in (*filters.items(), ("method", against)):
            valid = {system[field] for system in systems}
            if missing := [item for item in wanted or [] if item not in valid]:
                raise UserError(f"tables.{name}: {unknown(field, missing[0], valid)}")
        shown = [
            system
            for system in systems
            if all(wanted is None or system[field] in (*wanted, NO_PARENT) for field, wanted in filters.items())
        ]
        if not shown:
            raise UserError(f"tables.{name}: no system has these methods, children and parents")
        children, order = list(dict.fromkeys(system["child"] for system in shown)), table.methods or methods
        shown.sort(key=lambda system: (children.index(system["child"]), order.index(system["method"])))
        parents = {NO_PARENT, *(system["parent"] for system in shown)}
        baselines = [
            system
            for system in systems
            if system["method"] in against and system["child"] in children and system["parent"] in parents
        ]
        arguments = {"settings": table, "shown": shown, "baselines": baselines}
        return Job("table", name, arguments, target=f"{self.folder}/tables/{name}")
