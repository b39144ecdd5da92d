"""The one reader of text files. Files that belong together must agree in length."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import TypeVar

import webencodings

from graftmt.corpus.unpacking import File, read_bytes
from graftmt.errors import UserError

Item = TypeVar("Item")
MAX_LINE = 1_000_000  # characters
CHUNK = 20_000  # lines handled at a time
_SURELY_MAC = 100  # carriage returns before any line feed


def decode_lines(blocks: Iterable[bytes], name: str) -> Iterator[list[str]]:
    """Lines of UTF-8 or marked UTF-16 text, in lists of as many as have arrived.

    Only LF ends a line, unless the text has none: some programs for the Mac end lines in CR alone.
    """
    count, rest, mac = 0, "", False
    try:
        for text in webencodings.iter_decode(blocks, "utf-8", errors="strict")[0]:
            text = rest + text
            mac = mac or (count == 0 and "\n" not in text and text.count("\r") > _SURELY_MAC)
            *lines, rest = text.replace("\r" if mac else "\r\n", "\n").split("\n")
            if count == 0 and "\0" in (lines[0] if lines else rest):
                raise UserError(f"{name}, line 1: null bytes, so this is not UTF-8 text; save it as UTF-8")
            if max(map(len, (*lines, rest))) > MAX_LINE:
                number = count + 1 + next(i for i, line in enumerate((*lines, rest)) if len(line) > MAX_LINE)
                raise UserError(
                    f"{name}, line {number}: longer than the limit of {MAX_LINE:,} characters; "
                    "put one sentence on each line, ended by LF or CRLF"
                )
            count += len(lines)
            if lines:
                yield lines
    except UnicodeDecodeError as error:
        number = count + 1 + error.object[: error.start].decode(error.encoding).count("\n")
        raise UserError(
            f"{name}, line {number}: byte {error.object[error.start]:#04x} is not valid "
            f"{error.encoding.upper()}; save the file as UTF-8"
        ) from None
    if rest:
        yield [rest] if count else rest.removesuffix("\r").split("\r")


def read_lines(file: File) -> Iterator[str]:
    """The lines of a file, which may be compressed."""
    return chain.from_iterable(decode_lines(read_bytes(file), str(file)))


def chunked(items: Iterable[Item], size: int = CHUNK) -> Iterator[list[Item]]:
    iterator = iter(items)
    return iter(lambda: list(islice(iterator, size)), [])


def read_parallel(*files: File) -> Iterator[list[list[str]]]:
    """Chunks of line-aligned files: one list of lines for each file.

    Surplus blank lines at the very end of a file are passed over. Any other difference in length stops.
    """
    readers = [chunked(read_lines(file)) for file in files]
    done = 0
    for chunks in zip_longest(*readers, fillvalue=[]):
        shortest = min(map(len, chunks))
        if any(len(chunk) > shortest for chunk in chunks):
            rests = [chain(chunk[shortest:], chain.from_iterable(r)) for chunk, r in zip(chunks, readers, strict=True)]
            _check_rests(files, rests, done + shortest)
        done += shortest
        if shortest:
            yield [chunk[:shortest] for chunk in chunks]


def _check_rests(files: Sequence[File], rests: Sequence[Iterable[str]], done: int) -> None:
    counts, blank = [done] * len(files), True
    for index, rest in enumerate(rests):
        for line in rest:
            counts[index] += 1
            blank = blank and not line.strip()
    if not blank:
        sizes = ", ".join(f"{file} has {count:,}" for file, count in zip(files, counts, strict=True))
        raise UserError(
            f"unequal line counts: {sizes}. Line N of each file must be the same sentence; "
            "look for a stray blank line or a sentence broken in two"
        )


def joined(chunks: Iterable[Sequence[Sequence[str]]], columns: int) -> list[list[str]]:
    kept = list(chunks)
    return [[line for chunk in kept for line in chunk[index]] for index in range(columns)]


def read_columns(*files: File) -> list[list[str]]:
    """Line-aligned files that are small enough to hold whole."""
    return joined(read_parallel(*files), len(files))


def write_parallel(files: Sequence[Path], chunks: Iterable[Sequence[Sequence[str]]]) -> int:
    """The reverse of `read_parallel`. Returns the number of lines in each file."""
    count = 0
    with ExitStack() as stack:
        streams = [stack.enter_context(file.open("w", encoding="utf-8", newline="\n")) for file in files]
        for chunk in chunks:
            count += len(chunk[0])
            for stream, lines in zip(streams, chunk, strict=True):
                stream.write("\n".join((*lines, "")))
    return count


def write_lines(file: Path, lines: Sequence[str]) -> None:
    write_parallel([file], [[lines]])


def pair_files(folder: Path, split: str) -> tuple[Path, Path]:
    """Where the workflow keeps the two sides of a split."""
    return folder / f"{split}.source.txt", folder / f"{split}.target.txt"
