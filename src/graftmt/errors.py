"""The error that users see as a message, without a traceback."""

import difflib
import errno
from collections.abc import Iterable

MEMORY_ADVICE = "Lower training.batch_tokens or decoding.beam, run fewer jobs at once, or give the job more"


class UserError(Exception):
    """A fault that the user can mend. The message says where it is and what to do."""


def unknown(kind: str, name: str, valid: Iterable[str]) -> str:
    """Word the complaint about a misspelt name, with the nearest valid one."""
    choices = sorted(valid)
    if not choices:
        return f"unknown {kind} '{name}'; none is defined"
    nearest = difflib.get_close_matches(name, choices, n=1, cutoff=0)[0]
    return f"unknown {kind} '{name}'; did you mean '{nearest}'? (Valid: {', '.join(choices)})"


def explain(error: Exception) -> str | None:
    """The message for a fault that is not a bug."""
    if isinstance(error, UserError):
        return str(error)
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "the disk is full. Finished work is kept: make room and run the same command again"
    if isinstance(error, MemoryError) or any(words in str(error) for words in ("out of memory", "can't allocate")):
        return f"out of memory. {MEMORY_ADVICE}"
    return None
