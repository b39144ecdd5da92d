"""The base of all typed settings, and their error messages."""

from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from graftmt.errors import UserError, unknown


class Section(BaseModel):
    """Immutable settings that refuse an unknown key and name the nearest valid one."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        given = cls.expand({} if given is None else given)  # None is a YAML heading with nothing under it
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(unknown("key", str(key), cls.model_fields))
        return given

    @classmethod
    def expand(cls, given: Any) -> Any:
        """Spell out a short form of this section."""
        return given


Parsed = TypeVar("Parsed", bound=Section)


def parse(kind: type[Parsed], given: Any, origin: str) -> Parsed:
    """Validate settings, and word each fault as `origin: path.to.key: what is wrong`."""
    try:
        return kind.model_validate(given)
    except ValidationError as error:
        raise UserError("\n".join(dict.fromkeys(_describe(fault, origin) for fault in error.errors()))) from None


def _describe(fault: Any, origin: str) -> str:
    path = ".".join(str(part) for part in fault["loc"] if not str(part).startswith("["))
    message = fault["msg"].removeprefix("Value error, ")
    if fault["type"] == "model_type":
        message = "expected keys with values"
    if fault["type"] not in ("value_error", "missing"):
        message += f", not {fault['input']!r}"
    return ": ".join(filter(None, (origin, path, message)))
