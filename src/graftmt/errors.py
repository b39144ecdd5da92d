"""The error that users see as a message, without a traceback."""

import difflib
from collections.abc import Iterable


class UserError(Exception):
    """A fault that the user can mend. The message says where it is and what to do."""


def unknown(kind: str, name: str, valid: Iterable[str]) -> str:
    """Word the complaint about a misspelt name, with the nearest valid one."""
    choices = sorted(valid)
    if not choices:
        return f"unknown {kind} '{name}'; none is defined"
    nearest = difflib.get_close_matches(name, choices, n=1, cutoff=0)[0]
    return f"unknown {kind} '{name}'; did you mean '{nearest}'? (Valid: {', '.join(choices)})"
