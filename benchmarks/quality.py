"""Training time to 36.5 BLEU on Multi30k German-English (test2016, cased sacreBLEU), against Eole.

graftmt runs `studies/multi30k.yaml`. Eole trains with a cosine schedule for each given number of steps
in turn, until one reaches the score. Its settings were tuned on the validation set with `--split val`.
"""

import csv
import shutil

import eole_runs
from harness import BIN, WORK, measure, parser, peer, report, tcmalloc
from workloads import Workload, multi30k

from graftmt.corpus.reading import read_lines, write_lines
from graftmt.evaluation.metrics import Scorer
from graftmt.text.subwords import Vocabulary

TARGET = 36.5


def graftmt() -> dict[str, float]:
    folder = WORK / "quality"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    whole = measure([BIN / "graftmt", "run", "multi30k"], folder=folder)
    with (folder / "results/multi30k/scores.tsv").open() as stream:
        (row,) = (row for row in csv.DictReader(stream, delimiter="\t") if row["method"] == "scratch")
    return {"bleu": float(row["bleu"]), "seconds": float(row["train_seconds"]), "whole_workflow_seconds": whole.seconds}


def eole(workload: Workload, steps: int, split: str, **training: object) -> dict[str, float]:
    _, reports = eole_runs.train(workload, "bf16", steps, decay_method="cosine", **training)
    words, (sources, references) = Vocabulary.load(workload.prepare(), "target"), multi30k(split)
    write_lines(WORK / "eole.in", [" ".join(words.pieces[i] for i in ids[:-1]) for ids in words.encode(sources)])
    options = ["-src", "eole.in", "-output", "eole.out", "-beam_size", 4, "-max_length", 80, "-batch_size", 64]
    measure([peer("eole") / "eole", "predict", "-model_path", eole_runs.MODEL, *options], tcmalloc())
    outputs = [[words.ids.get(piece, 1) for piece in line.split()] for line in read_lines(WORK / "eole.out")]
    bleu = Scorer(references, "en").score(words.decode(outputs)).bleu
    return {"steps": steps, "bleu": bleu, "seconds": sum(seconds for _, seconds in reports)}


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--steps", type=int, nargs="*", default=[3400], help="Eole's budgets")
    options.add_argument("--rate", type=float, default=0.003)
    options.add_argument("--warmup", type=int, default=200)
    options.add_argument("--dropout", type=float, default=0.0)
    options.add_argument("--size", type=int, nargs=4, default=[4000, 2, 128, 1024], help="pieces, layers, width, batch")
    options.add_argument("--split", default="test_2016_flickr", choices=["val", "test_2016_flickr"])
    args = options.parse_args()
    pieces, layers, width, batch = args.size
    workload, runs = Workload("multi30k", pieces, layers, width, 4, batch, 0), []
    for steps in args.steps:
        schedule = {"learning_rate": args.rate, "warmup_steps": args.warmup, "dropout": [args.dropout]}
        runs.append(eole(workload, steps, args.split, **schedule))
        if runs[-1]["bleu"] >= TARGET:
            break
    figures: dict[str, object] = {"eole": runs}
    if args.split != "val":
        figures["graftmt"] = ours = graftmt()
        if runs and ours["bleu"] >= TARGET:
            figures["ratio" if runs[-1]["bleu"] >= TARGET else "ratio_exceeds"] = runs[-1]["seconds"] / ours["seconds"]
    report(figures, args.json)


if __name__ == "__main__":
    main()
