"""Fetch one file."""

import os
from pathlib import Path

from graftmt.corpus.downloads import fetch, fetch_wheel
from graftmt.jobs.records import write_record


def run(output: Path, name: str, sha256: str | None, url: str = "", requirement: str = "") -> None:
    if requirement and sha256:
        fetch_wheel(requirement, output / name, sha256)
    else:
        fetch(url, output / name, sha256, os.environ.get("GRAFTMT_MIRROR"))
    write_record(output, name=name, origin=url or requirement)
