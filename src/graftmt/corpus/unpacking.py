"""The bytes of a file, unpacked if it is compressed, within a limit."""

import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager
from functools import partial
from lzma import LZMAError
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile, ZipInfo
from zipfile import Path as ZipPath

from xopen import xopen

from graftmt.errors import UserError

File = Path | ZipPath
COMPRESSED = (".gz", ".bz2", ".xz", ".zst", ".zip")
# Text shrinks up to tenfold, and XML some fiftyfold. What grows far more is damaged, and would fill the disk.
MAX_GROWTH = 200
ALWAYS_ALLOWED = 100_000_000  # bytes


def blocks(stream: IO[bytes]) -> Iterator[bytes]:
    """As many bytes at a time as have arrived."""
    return iter(partial(stream.read1, 2**20), b"")  # type: ignore[attr-defined]


def check_growth(file: File, packed: int, unpacked: int) -> None:
    if unpacked > max(ALWAYS_ALLOWED, MAX_GROWTH * packed):
        raise UserError(
            f"{file} unpacks to over {MAX_GROWTH} times its size, which is the limit for an archive. "
            "If it really holds text, unpack it yourself"
        )


def read_bytes(file: File) -> Iterator[bytes]:
    """A zip archive stands for the one file in it."""
    try:
        if isinstance(file, Path) and file.suffix.lower() == ".zip":
            file = ZipPath(file, _only_member(file).filename)
        stream, packed = _open(file)
        with stream as opened:
            unpacked = 0
            for block in blocks(opened):
                check_growth(file, packed, unpacked := unpacked + len(block))
                yield block
    except (OSError, EOFError, BadZipFile, LZMAError, zlib.error, RuntimeError) as error:  # the last: a password
        raise UserError(f"cannot read {file}: {getattr(error, 'strerror', None) or error}") from None


def _open(file: File) -> tuple[AbstractContextManager[IO[bytes]], int]:
    if isinstance(file, Path):
        return xopen(file, "rb", threads=0), file.stat().st_size if file.is_file() else 2**63  # a pipe has no size
    member = file.root.getinfo(file.at)
    check_growth(file, member.compress_size, member.file_size)
    return file.open("rb"), member.compress_size


def _only_member(archive: Path) -> ZipInfo:
    with ZipFile(archive) as opened:
        members = [each for each in opened.infolist() if not each.is_dir() and "__MACOSX" not in each.filename]
    if len(members) != 1:
        raise UserError(f"{archive} holds {len(members)} files: unpack it, and name the ones to read")
    return members[0]
