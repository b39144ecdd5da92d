"""Fetching files: from their address or a mirror, and wheels through pip. No partial file is ever left."""

import hashlib
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pooch
import requests

from graftmt.errors import UserError

RETRIES = 2
TIMEOUT = 60  # seconds of silence


def fetch(url: str, target: Path, sha256: str | None = None, mirror: str | None = None) -> None:
    """Save `url` as `target`. A mirror holds it as HOST/PATH, and the address itself is then not contacted."""
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        partial, parts = Path(scratch, "download"), urlsplit(url)
        if mirror and "://" not in mirror:
            _copy(Path(mirror).expanduser() / f"{parts.netloc}{unquote(parts.path)}", url, partial)
        else:
            _download(f"{mirror.rstrip('/')}/{parts.netloc}{parts.path}" if mirror else url, partial)
        _verify(partial, url, sha256)
        partial.replace(target)


def fetch_wheel(requirement: str, target: Path, sha256: str) -> None:
    """Save a wheel without installing it or running any of it. pip's own settings choose the index."""
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        options = ["--quiet", "--no-deps", "--only-binary=:all:", "--python-version", "3.13", "--dest", scratch]
        command = [sys.executable, "-m", "pip", "download", *options, "--", requirement]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        if result.returncode:
            reason = result.stderr.strip().rpartition("\n")[2]
            raise UserError(f"pip could not fetch {requirement}: {reason}. Offline, set PIP_FIND_LINKS to a folder")
        (wheel,) = Path(scratch).iterdir()
        _verify(wheel, requirement, sha256)
        wheel.replace(target)


def _copy(copy: Path, url: str, partial: Path) -> None:
    if not copy.is_file():
        raise UserError(f"the mirror has no {copy}: save {url} there")
    shutil.copyfile(copy, partial)


def _download(url: str, partial: Path) -> None:
    name = partial.name
    store = pooch.create(partial.parent, "", registry={name: None}, urls={name: url}, retry_if_failed=RETRIES)
    pooch.get_logger().setLevel("WARNING")
    try:
        store.fetch(name, downloader=pooch.HTTPDownloader(timeout=TIMEOUT))
    except requests.RequestException as error:
        raise UserError(
            f"cannot download {url}: {error}. Try again, set GRAFTMT_MIRROR, or give the corpus as local `files`"
        ) from None


def _verify(path: Path, origin: str, sha256: str | None) -> None:
    with path.open("rb") as stream:
        found = hashlib.file_digest(stream, "sha256").hexdigest()
    if sha256 and found != sha256.lower():
        raise UserError(
            f"{origin} has SHA-256 {found}, not {sha256}. "
            "The file was changed or damaged: check its source before you update the checksum"
        )
