"""A job and its identity: a hash of its own settings and its inputs' identities.

The identity names the job's folder. So equal work is done once, whichever study or method asks for
it, and a changed setting leads to new folders for exactly what lies downstream.
"""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from graftmt.errors import UserError
from graftmt.section import Section
from graftmt.study.store import STORE

_INCIDENTAL = {"checkpoint_seconds"}  # settings that cannot change a result


@dataclass(frozen=True)
class LocalFiles:
    """A user's file or model folder. Its content is its identity, so moving or touching it reruns nothing."""

    path: str
    identity: str

    @classmethod
    def of(cls, location: str, members: Sequence[str] = ("",)) -> "LocalFiles":
        path, digests = Path(location).expanduser(), []
        for file in (path / member for member in members):
            try:
                with file.open("rb") as stream:
                    digests.append(hashlib.file_digest(stream, "sha256").hexdigest())
            except OSError as error:
                raise UserError(f"cannot read {file}: {error.strerror}. Paths start from {Path.cwd()}") from None
        return cls(str(path), "".join(digests))


@dataclass(frozen=True, eq=False)
class Job:
    """A call of `graftmt.jobs.RULE.run`. Jobs and local files among the arguments arrive as their paths."""

    rule: str
    label: str
    arguments: Mapping[str, Any]
    target: str | None = field(default=None, kw_only=True)  # where a result for the user goes, outside the store

    @cached_property
    def identity(self) -> str:
        return _digest([self.rule, _plain(self.arguments, "identity")])

    @cached_property
    def lineage(self) -> str:
        """The identity without the bytes of local files, so that a CRLF copy of a corpus draws the same seeds."""
        return _digest([self.rule, _plain(self.arguments, "lineage")])

    @property
    def name(self) -> str:
        return f"{self.label}-{self.identity}"

    @property
    def path(self) -> str:
        return self.target or f"{STORE}/{self.rule}/{self.name}"

    @property
    def file(self) -> str:
        """What to ask Snakemake for. A table's path is the stem of its three files."""
        return f"{self.path}.md" if self.rule.endswith("table") else self.path

    @cached_property
    def inputs(self) -> list["Job"]:
        return [part for part in _leaves(self.arguments) if isinstance(part, Job)]

    def task(self) -> str:
        """All that `python -m graftmt.jobs` needs to know, as JSON."""
        seed = int(self.lineage, 16) % 2**32
        arguments = _plain(self.arguments, "path")
        return json.dumps({"rule": self.rule, "output": self.path, "seed": seed, "arguments": arguments})


def local_paths(job: Job) -> list[str]:
    return [part.path for part in _leaves(job.arguments) if isinstance(part, LocalFiles)]


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def _plain(value: Any, attribute: str) -> Any:
    if isinstance(value, Job | LocalFiles):
        return getattr(value, attribute, None)
    if isinstance(value, Section):
        return value.model_dump(mode="json", exclude_none=True, exclude=None if attribute == "path" else _INCIDENTAL)
    if isinstance(value, Mapping):
        return {key: _plain(item, attribute) for key, item in value.items()}
    return [_plain(item, attribute) for item in value] if isinstance(value, list | tuple) else value


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _leaves(item)
    else:
        yield value
