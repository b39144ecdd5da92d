"""The `graftmt` command. Each subcommand imports what it needs when it runs, so `--help` is instant."""

import json
import subprocess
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


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def run(context: typer.Context) -> None:
    """Run a study here: graftmt run [STUDY] [snakemake options].

    STUDY is a YAML file or the name of a bundled study, by default the demo. All cores are used.
    """
    options, root = list(context.args), _pipeline()
    bundled = {"demo": root / "config.yaml"} | {path.stem: path for path in root.glob("studies/*.yaml")}
    study = options.pop(0) if options and not options[0].startswith(("-", "results/")) else "demo"
    if not Path(study).is_file() and study not in bundled:
        raise UserError(f"there is no file {study}, and " + unknown("study", study, bundled))
    if not any(option.startswith(("-c", "--cores", "-j", "--jobs")) for option in options):
        options += ["--cores", "all"]
    file = study if Path(study).is_file() else bundled[study]
    # The options come first, since --configfile would swallow a target.
    command = [sys.executable, "-m", "snakemake", *options, "--snakefile", root / "Snakefile", "--configfile", file]
    raise typer.Exit(subprocess.call(list(map(str, command))))


def _filter(change: Callable[[list[str]], list[str]]) -> None:
    """Pass standard input to standard output, as many lines at a time as have arrived."""
    from graftmt.corpus.reading import decode_lines

    for lines in decode_lines(sys.stdin.buffer, "standard input"):
        sys.stdout.buffer.write("\n".join((*change(lines), "")).encode())
        sys.stdout.buffer.flush()


@app.command()
def translate(
    model: Annotated[Path, Argument(help="A model folder, such as results/demo/best/sq-en.")],
    beam: Annotated[int | None, Option(help="By default, the beam that the model was scored with.")] = None,
    length_penalty: Annotated[float | None, Option(help="Higher values favour longer output.")] = None,
) -> None:
    """Translate standard input to standard output, line for line."""
    from graftmt.decoding.translator import Translator

    translator, done = Translator(model, beam, length_penalty), 0

    def change(lines: list[str]) -> list[str]:
        nonlocal done
        translations = translator.translate(lines)
        for index in translator.cut_short:
            print(f"warning: the translation of line {done + index + 1} reached the length limit", file=sys.stderr)
        done += len(lines)
        return translations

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
