"""Sentences a second through `graftmt translate`, beam 4, against CTranslate2 and transformers on the same model.

graftmt is timed as a whole command: start-up, loading, text rules and subwords included. The peers are
timed on search alone. BLEU is on Multi30k's test2016, and `fp32` is our own search without quantisation.
"""

import csv
import json
import shutil
from pathlib import Path

from harness import BIN, HERE, WORK, measure, parser, peer, report, tcmalloc
from safetensors.numpy import save_file
from workloads import multi30k

from graftmt.corpus.reading import write_lines
from graftmt.decoding.search import search_all
from graftmt.decoding.settings import Decoding
from graftmt.evaluation.metrics import Scorer
from graftmt.model.ctranslate import write_ctranslate2
from graftmt.model.folder import Model
from graftmt.model.marian import to_marian
from graftmt.model.transformer import Transformer


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--scores", type=Path, default="results/multi30k/scores.tsv", help="from the multi30k study")
    options.add_argument("--lines", type=int, default=20_000, help="the test set, then training sentences")
    args = options.parse_args()
    with args.scores.open() as stream:
        folders = {row["method"]: Path(row["model"]).resolve() for row in csv.DictReader(stream, delimiter="\t")}
    model, (sources, references) = Model.load(folders["scratch"]), multi30k("test_2016_flickr")
    lines, folder = (sources + multi30k()[0])[: args.lines], WORK / "translate"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    write_lines(folder / "input.txt", lines)
    write_lines(folder / "one.txt", lines[:1])
    write_ctranslate2(model, folder)
    config, tensors = to_marian(model.shape, model.weights)
    save_file(tensors, folder / "marian.safetensors")
    job = {"ids": model.source.encode(lines), "pieces": model.source.pieces, "config": config}
    (folder / "job.json").write_text(json.dumps(job))

    command, methods = [BIN / "graftmt", "translate", "--beam", 4], {"graftmt": "scratch", "shortlist": "shortlisted"}
    ours = {name: measure([*command, folders[method]], text=folder / "input.txt") for name, method in methods.items()}
    single = measure([*command, folders["scratch"]], text=folder / "one.txt")
    speeds = {name: len(lines) / run.seconds for name, run in ours.items()}
    for name in ("ctranslate2", "transformers"):
        script = [peer("transformers") / "python", HERE / f"peers/{name}_translate.py"]
        speeds[name] = measure(script, tcmalloc(), folder=folder).json["sentences_per_second"]
    exact = search_all(Transformer(model.shape, model.weights).eval(), job["ids"][:1000], 0, Decoding(beam=4))
    outputs = {name: run.output.split("\n")[:1000] for name, run in ours.items()} | {"fp32": model.target.decode(exact)}
    figures = {
        "sentences_per_second": speeds,
        "ratio": speeds["graftmt"] / speeds["ctranslate2"],
        "ratio_to_transformers": speeds["graftmt"] / speeds["transformers"],
        "shortlist_ratio": speeds["shortlist"] / speeds["ctranslate2"],
        "one_line_seconds": single.seconds,
        "bleu": {name: Scorer(references, "en").score(output).bleu for name, output in outputs.items()},
    }
    report(figures, args.json)


if __name__ == "__main__":
    main()
