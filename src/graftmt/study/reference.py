"""The settings reference, from the types: `python -m graftmt.study.reference > docs/settings.md`."""

import inspect
import json
from collections.abc import Iterator
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from graftmt.section import Section
from graftmt.study.settings import PHASE_DEFAULTS, Phases, Study
from graftmt.training.settings import Training

_HEAD = """# Settings

Every key of a study file. This page is generated from the types by `make docs`.
"""


def _walk(annotation: Any) -> Iterator[Any]:
    yield annotation
    if get_origin(annotation) is not Literal:
        for part in get_args(annotation):
            yield from _walk(part)


def _sections_in(field: FieldInfo) -> list[type[Section]]:
    kinds = [kind for kind in _walk(field.annotation) if inspect.isclass(kind) and issubclass(kind, Section)]
    return [Phases if kind is Training else kind for kind in dict.fromkeys(kinds)]


def _title(section: type[Section]) -> str:
    return "Training" if section is Phases else section.__name__


def _row(name: str, field: FieldInfo) -> str:
    choices = [value for kind in _walk(field.annotation) if get_origin(kind) is Literal for value in get_args(kind)]
    text = [field.description or ""]
    text += [f"Values: {', '.join(f'`{value}`' for value in choices)}."] * bool(choices)
    text += [
        f"See [{_title(kind)}](#{_title(kind).lower()})." for kind in _sections_in(field) if name not in PHASE_DEFAULTS
    ]
    if special := PHASE_DEFAULTS.get(name) if Phases in _sections_in(field) else None:
        text.append(f"Its defaults: {', '.join(f'`{key}: {value}`' for key, value in special.items())}.")
    plain = not field.default_factory and field.default not in (None, [], {})
    default = "required" if field.is_required() else f"`{json.dumps(field.default)}`".replace('"', "") if plain else ""
    return f"| `{name}` | {default} | {' '.join(text)} |"


def reference() -> str:
    sections: list[type[Section]] = [Study]
    pages = [_HEAD]
    for section in sections:  # the list grows as sections are met
        rows = [_row(name, field) for name, field in section.model_fields.items()]
        table = "\n".join(["| Key | Default | Meaning |", "|---|---|---|", *rows, ""]) * bool(rows)
        pages.append(f"## {_title(section)}\n\n{inspect.getdoc(section)}\n" + f"\n{table}" * bool(table))
        found = (kind for field in section.model_fields.values() for kind in _sections_in(field))
        sections += [kind for kind in dict.fromkeys(found) if kind not in sections]
    return "\n".join(pages)


if __name__ == "__main__":
    print(reference(), end="")
