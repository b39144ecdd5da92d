"""The `graftmt` command. Each subcommand imports what it needs when it runs, so `--help` is instant."""

import json
import os
import shlex
import sys
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from graftmt.errors import UserError, unknown

app = typer.Typer(
    help="Low-resource machine translation by parent-child transfer.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
Json = Annotated[bool, Option("--json", help="Print JSON.")]


def _pipeline() -> Path:
    """The folder with the Snakefile: inside an installed package, or the root of a checkout."""
    installed = Path(__file__).with_name("pipeline")
    return installed if installed.is_dir() else Path(__file__).parents[2]


def _study_file(study: str) -> Path:
    root = _pipeline()
    bundled = {"demo": root / "config.yaml"} | {path.stem: path for path in root.glob("studies/*.yaml")}
    if not Path(study).is_file() and study not in bundled:
        raise UserError(f"there is no file {study}, and " + unknown("study", study, bundled))
    return Path(study) if Path(study).is_file() else bundled[study]


@app.command()
def new(file: Annotated[Path, Argument(help="The study file to create.")] = Path("my-study.yaml")) -> None:
    """Write a study file for your own language, for you to edit."""
    with file.open("xb") as stream:
        stream.write((_pipeline() / "studies/own-data.yaml").read_bytes())
    print(f"Wrote {file}. Put your languages and your file in it, and then: graftmt run {shlex.quote(str(file))}")


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def run(context: typer.Context) -> None:
    """Run a study here: graftmt run [STUDY] [snakemake options].

    STUDY is a YAML file or the name of a bundled study, by default the demo. All cores are used.
    `--profile slurm` names the bundled profile for clusters.
    """
    from graftmt.study.files import read_study

    root = _pipeline()
    options = [part for each in context.args for part in (each.split("=") if each == "--profile=slurm" else [each])]
    file = _study_file(options.pop(0) if options and not options[0].startswith(("-", "results/")) else "demo")
    read_study(file)  # Snakemake would not say where the YAML is wrong
    if not any(option.startswith(("-n", "--dry", "-q", "--quiet", "--verbose", "--profile")) for option in options):
        options += ["--quiet", "rules", "host"]
    if "--profile" in options[:-1] and options[at := options.index("--profile") + 1] == "slurm":
        options[at] = "slurm" if Path("slurm").is_dir() else str(root / "workflow/profiles/slurm")
    elif not any(option.startswith(("-c", "--cores", "-j", "--jobs", "--profile")) for option in options):
        options += ["--cores", "all"]
    # The options come first, since --configfile would swallow a target.
    command = [sys.executable, "-m", "snakemake", *options, "--snakefile", root / "Snakefile", "--configfile", file]
    os.execv(sys.executable, list(map(str, command)))


@app.command()
def prune(
    studies: Annotated[list[str], Argument(metavar="STUDY...", help="Every study that was run in this folder.")],
    delete: Annotated[bool, Option("--delete", help="Remove what is listed.")] = False,
) -> None:
    """List the stored stages that none of the studies uses any longer."""
    from graftmt.study.pruning import prune

    for line in prune(list(map(_study_file, studies)), delete):
        print(line)


def _filter(change: Callable[[list[str]], list[str]]) -> None:
    """Pass standard input to standard output, as many lines at a time as have arrived."""
    from graftmt.corpus.reading import decode_lines
    from graftmt.corpus.unpacking import blocks

    for lines in decode_lines(blocks(sys.stdin.buffer), "standard input"):
        sys.stdout.buffer.write("\n".join((*change(lines), "")).encode())
        sys.stdout.buffer.flush()


@app.command()
def translate(
    model: Annotated[Path, Argument(help="A model folder, such as results/demo/best/sq-en.")],
    beam: Annotated[int | None, Option(help="By default, the beam that the model was scored with.")] = None,
    length_penalty: Annotated[float | None, Option(help="Higher values favour longer output.")] = None,
    no_repeat: Annotated[int | None, Option(help="No run of this many pieces may occur twice.")] = None,
) -> None:
    """Translate standard input to standard output, line for line."""
    from graftmt.decoding.translator import Translator

    translator, done = Translator(model, beam, length_penalty, no_repeat), 0

    def change(lines: list[str]) -> list[str]:
        nonlocal done
        first, done = done + 1, done + len(lines)
        return translator.translate(lines, first)

    _filter(change)


@app.command()
def normalize(
    lang: Annotated[str, Option(help="The language, such as uz or zh_CN.")],
    romanize: Annotated[
        bool, Option("--romanize", help="Also write Arabic, Persian, Uyghur or Uzbek in Latin.")
    ] = False,
) -> None:
    """Apply a language's spelling rules, from standard input to standard output."""
    from graftmt.text import languages, normalize
    from graftmt.text import romanize as latin

    if romanize and languages.language(lang) not in latin.romanizable():
        raise UserError(f"'{lang}' has no romanisation table; these have: {', '.join(latin.romanizable())}")

    def change(lines: list[str]) -> list[str]:
        lines = normalize.normalize(lines, lang)
        return [latin.romanize(line, lang) for line in lines] if romanize else lines

    _filter(change)


@app.command()
def score(
    systems: Annotated[list[Path], Argument(metavar="BASELINE [SYSTEM]...", help="Files of translations.")],
    lang: Annotated[str, Option(help="Their language, which decides BLEU's tokeniser.")],
    ref: Annotated[Path, Option(help="The reference translations.")],
    holm: Annotated[bool, Option("--holm", help="Correct the p-values for the number of systems.")] = False,
    as_json: Json = False,
) -> None:
    """Give BLEU and chrF, and say which systems are significantly better than the first."""
    from graftmt.evaluation.files import score_files, scores_as_text

    rows = score_files(ref, systems, lang, holm)
    print(json.dumps(rows, indent=1) if as_json else scores_as_text(rows))


@app.command()
def audit(
    train: Annotated[tuple[Path, Path], Option(metavar="SRC TGT", help="The training text.")],
    test: Annotated[tuple[Path, Path], Option(metavar="SRC TGT", help="The test set.")],
    lang: Annotated[str | None, Option(help="The target language. By default, judged by its script.")] = None,
    as_json: Json = False,
) -> None:
    """Count the test pairs that the training text gives away, and score a mere lookup."""
    from graftmt.evaluation.files import audit_as_text, audit_files

    found = audit_files(train, test, lang)
    print(json.dumps(found, indent=1) if as_json else audit_as_text(found))


class ExportFormat(StrEnum):
    huggingface = "huggingface"
    ctranslate2 = "ctranslate2"


@app.command()
def export(
    model: Annotated[Path, Argument(help="A model folder.")],
    out: Annotated[Path, Argument(help="The folder to create.")],
    kind: Annotated[ExportFormat, Option("--format", help="The program that is to load it.")],
) -> None:
    """Write a model for transformers or CTranslate2, with a model card."""
    from graftmt.model.export import export

    steps = export(model, out, kind.value)
    print(f"Wrote {out}. This format does not hold:", *steps, sep="\n- ")


def main() -> None:
    try:
        app()
    except UserError as error:
        sys.exit(f"error: {error}")
    except OSError as error:  # a full disk, or a folder that cannot be written
        sys.exit(f"error: {error.filename or 'output'}: {error.strerror}")
