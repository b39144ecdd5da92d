"""Fetch one file."""

import os
from collections.abc import Mapping
from pathlib import Path

from graftmt.corpus.downloads import fetch, fetch_wheel
from graftmt.errors import UserError
from graftmt.jobs.records import write_record


def run(output: Path, sha256: str | None, urls: Mapping[str, str] | None = None, requirement: str = "") -> None:
    """`urls` maps file names to addresses. They are alternatives, and the first that can be fetched is kept."""
    if requirement and sha256:
        fetch_wheel(requirement, output / "package.whl", sha256)
        write_record(output, name="package.whl", origin=requirement)
        return
    faults = []
    for name, url in (urls or {}).items():
        try:
            fetch(url, output / name, sha256, os.environ.get("GRAFTMT_MIRROR"))
        except UserError as error:
            faults.append(str(error))
        else:
            write_record(output, name=name, origin=url)
            return
    raise UserError("; or else: ".join(faults))
