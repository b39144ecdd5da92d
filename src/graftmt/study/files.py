"""Reading a study file, and laying it over its base."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from graftmt.errors import UserError


def with_base(config: dict[str, Any], origin: Path, inside: tuple[Path, ...] = ()) -> dict[str, Any]:
    """Lay a study over the one that it names as its `base`. A corpus replaces its namesake; experiments add up."""
    if not isinstance(config.get("base"), str):
        return config
    file = (origin.parent / config["base"]).resolve()
    if file in inside:
        raise UserError(f"{origin.name}: base: {file} is its own base")
    base = with_base(read_study(file), file, (*inside, file))
    try:
        corpora = {**base.get("corpora", {}), **config.get("corpora", {})}
        experiments = [*base.get("experiments", []), *config.get("experiments", [])]
    except TypeError:
        raise UserError(f"{origin.name}: here and in its base, `corpora` has keys and `experiments` a list") from None
    return merge(base, config) | {"corpora": corpora, "experiments": experiments}


def read_study(file: Path) -> dict[str, Any]:
    try:
        config = yaml.safe_load(file.read_text("utf-8"))
    except OSError as error:
        raise UserError(f"cannot read {file}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise UserError(f"{file} is not in UTF-8: save it as that") from None
    except yaml.YAMLError as error:
        where = str(error).replace("<unicode string>", str(file))
        raise UserError(f"{file} is not valid YAML. Indent with spaces, and quote text with colons:\n{where}") from None
    if not isinstance(config, dict):
        raise UserError(f"{file} is not a study: it needs the keys name, corpora and experiments")
    return config


def merge(old: Mapping[Any, Any], new: Mapping[Any, Any]) -> dict[str, Any]:
    nested = (key for key in new if isinstance(new[key], dict) and isinstance(old.get(key), dict))
    return {**old, **new} | {key: merge(old[key], new[key]) for key in nested}
