"""What a study says about each corpus."""

from pathlib import PurePath
from typing import Annotated, Any, Literal, Self, get_args
from urllib.parse import urlsplit

from pydantic import BeforeValidator, Discriminator, Field, PositiveInt, Tag, model_validator

from graftmt.corpus.cleaning import Cleaning
from graftmt.corpus.layout import Format, Layout
from graftmt.corpus.unpacking import COMPRESSED
from graftmt.errors import UserError, unknown
from graftmt.section import Section
from graftmt.study.recipes import Changes

NAME = r"^\w[\w.+-]*$"  # names become folder names
# YAML reads Norwegian's bare code as false.
Language = Annotated[str, Field(pattern=r"^\w[\w-]*$"), BeforeValidator(lambda code: "no" if code is False else code)]
Checksum = Annotated[str, Field(pattern="^[0-9a-fA-F]{64}$")]
_EXTENSIONS = {name: name for name in get_args(Format)} | {
    "txt": "tsv",
    "tab": "tsv",
    "json": "jsonl",
    "ndjson": "jsonl",
}


class File(Section):
    """A path or an address. Plain text stands for `at`."""

    at: str = Field(description="A path, from the folder where the study is run, or an http(s) address.")
    sha256: Checksum | None = Field(None, description="The checksum that it must have.")
    format: Format | None = Field(None, description="For a file with both languages. By default, by its extension.")

    @classmethod
    def expand(cls, given: Any) -> Any:
        return {"at": given} if isinstance(given, str) else given

    @property
    def is_address(self) -> bool:
        return self.at.startswith(("http://", "https://"))

    @property
    def name(self) -> str:
        return PurePath(urlsplit(self.at).path if self.is_address else self.at).name

    def layout(self, columns: Any) -> Layout:
        extensions = [part[1:] for part in PurePath(self.name.lower()).suffixes if part not in COMPRESSED]
        if not (found := self.format or _EXTENSIONS.get("".join(extensions[-1:]))):
            raise UserError(
                f"the format of {self.at} is unknown. Save it as one of {', '.join(get_args(Format))}, "
                "or say which it is, as {at: ..., format: tsv}"
            )
        return Layout(format=found, columns=columns)


def _shape(given: Any) -> str:
    if isinstance(given, list | tuple):
        return "[files]"
    return "[file]" if isinstance(given, dict | File) or (isinstance(given, str) and not given.isdigit()) else "[size]"


HeldOut = Annotated[
    Annotated[PositiveInt, Tag("[size]")]
    | Annotated[File, Tag("[file]")]
    | Annotated[tuple[File, File], Tag("[files]")],
    Discriminator(_shape),
]


class Corpus(Section):
    """Parallel text, from exactly one of `file`, `files`, `opus` and `gettext`."""

    langs: tuple[Language, Language] = Field(description="Source and target. A name like `az-zh` implies them.")
    file: File | None = Field(None, description="Both languages in one TSV, CSV, xlsx, JSON Lines, TMX or PO file.")
    columns: tuple[PositiveInt, PositiveInt] | tuple[Language | str, Language | str] | None = Field(
        None, description="The numbers or labels of source and target in such a file. By default, by language."
    )
    files: tuple[File, File] | None = Field(None, description="Line-aligned source and target, compressed or not.")
    opus: str | None = Field(None, pattern=r"^[\w.-]+/[\w.-]+$", description="An OPUS release, as `Tanzil/v1`.")
    gettext: dict[str, Checksum] | None = Field(None, description="Wheels, as `name==version: sha256`.")
    terms: str = Field("not stated", description="Its licence and whom to credit, for model cards.")
    sha256: Checksum | None = Field(None, description="The checksum of the OPUS archive.")
    dev: HeldOut | None = Field(None, description="A number of pairs, or files. By default a tenth, up to 500.")
    test: HeldOut | None = Field(None, description="The same. By default an eighth, up to 1,000.")
    limit: PositiveInt | None = Field(None, description="Train on a random sample of at most this many pairs.")
    split: Literal["groups", "lines"] = Field("groups", description="`lines` leaks, and is for measuring that.")
    model: str | None = Field(None, description="As a parent: a finished model to use instead of training on it.")
    check: bool = Field(True, description="Stop if your own files seem swapped, shifted or too small.")
    set: Changes = Field({}, description="As a child: settings that differ for its experiments.")
    cleaning: Cleaning = Field(default_factory=Cleaning, description="Limits on training pairs.")

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if sum(bool(origin) for origin in (self.file, self.files, self.opus, self.gettext)) != 1:
            raise ValueError("give exactly one of file, files, opus and gettext")
        if self.sha256 and not self.opus:
            raise ValueError("sha256 here is for an OPUS archive; give a file's as {at: ..., sha256: ...}")
        for lang in set(self.cleaning.script or ()) - set(self.langs):
            raise ValueError(f"cleaning.script: {unknown('language', lang, self.langs)}")
        return self

    @property
    def pair(self) -> str:
        return "-".join(self.langs)

    @property
    def origin(self) -> str:
        """Where it is from, in words that name no folder of the user's."""
        if files := [self.file] if self.file else self.files:
            return " and ".join(file.name for file in files)
        return f"OPUS {self.opus}" if self.opus else f"the message catalogues of {', '.join(self.gettext or ())}"

    @property
    def archive(self) -> File:
        """OPUS names a pair in alphabetical order, whichever way it is translated."""
        address = f"https://object.pouta.csc.fi/OPUS-{self.opus}/moses/{'-'.join(sorted(self.langs))}.txt.zip"
        return File(at=address, sha256=self.sha256)
