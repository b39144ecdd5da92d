"""Cleaning against OpusFilter with the same filters, and the time and memory of all data steps at scale."""

import json
import random
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

import yaml
from harness import BIN, WORK, Finished, measure, parser, peer, report
from workloads import from_opus

from graftmt.corpus.reading import CHUNK, chunked, pair_files, read_lines, write_parallel
from graftmt.study.plan import Plan

FOLDER = WORK / "data"


def corpus(pairs: int) -> list[Path]:
    """Turkish-Chinese pairs of about 100 and 30 characters, spliced from halves of verses. A tenth are repeats."""
    files = [WORK / f"spliced-{pairs}.{lang}" for lang in ("tr", "zh")]
    if all(file.exists() for file in files):
        return files
    verses, draw = list(zip(*from_opus("Tanzil/v1", "tr", "zh"), strict=True)), random.Random(0)

    def part() -> list[str]:
        start = draw.random() * 0.75
        return [line[int(start * len(line)) : int((start + 0.25) * len(line))] for line in draw.choice(verses)]

    def chunks() -> Iterator[list[tuple[str, ...]]]:
        for start in range(0, pairs, CHUNK):
            size = min(CHUNK, pairs - start)
            new = [tuple(map("".join, zip(part(), part(), part(), strict=True))) for _ in range(size - size // 10)]
            yield list(zip(*new, *draw.sample(new, size // 10), strict=True))

    write_parallel(files, chunks())
    return files


def plan(files: list[Path]) -> Plan:
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir()
    corpora = {"tr-zh": {"files": list(map(str, files)), "dev": 2000, "test": 2000}}
    return Plan(
        {"name": "data", "corpora": corpora, "experiments": [{"child": "tr-zh"}], "methods": ["scratch"]}, FOLDER
    )


def run_job(plan: Plan, rule: str) -> tuple[Path, Finished]:
    """Run a job as the workflow would."""
    (job,) = (job for job in plan.jobs.values() if job.rule == rule)
    (WORK / "task.json").write_text(job.task())
    return FOLDER / job.path, measure(
        [sys.executable, "-m", "graftmt.jobs", "log"], text=WORK / "task.json", folder=FOLDER
    )


def opusfilter(files: list[Path]) -> Finished:
    filters = [
        {"LengthFilter": {"unit": "char", "min_length": 1, "max_length": 1500}},
        {"LengthRatioFilter": {"unit": "char", "threshold": 15}},
        {"CharacterScoreFilter": {"scripts": ["Latin", "Han"], "thresholds": [0, 0.3]}},
    ]
    steps = [
        {
            "type": "filter",
            "parameters": {"inputs": list(map(str, files)), "outputs": ["f.tr", "f.zh"], "filters": filters},
        },
        {"type": "remove_duplicates", "parameters": {"inputs": ["f.tr", "f.zh"], "outputs": ["d.tr", "d.zh"]}},
    ]
    (FOLDER / "filter.yaml").write_text(yaml.safe_dump({"common": {"output_directory": "."}, "steps": steps}))
    return measure([peer("opusfilter") / "opusfilter", "--overwrite", "filter.yaml"], folder=FOLDER)


def encode(subwords: Path, text: Path) -> None:
    from graftmt.model.folder import SIDES
    from graftmt.text.subwords import Vocabulary
    from graftmt.training.tokens import encode_to_disk

    for side, file in zip(SIDES, pair_files(text, "train"), strict=True):
        encode_to_disk([(Vocabulary.load(subwords, side), chunked(read_lines(file)))], FOLDER / f"{side}.tokens")


def all_steps(pairs: int) -> dict[str, object]:
    planned, folders, steps = plan(corpus(pairs)), {}, {}
    for rule in ("clean", "hold_out", "split", "subwords"):
        folders[rule], steps[rule] = run_job(planned, rule)
    files = "--train", *pair_files(folders["split"], "train"), "--test", *pair_files(folders["hold_out"], "test")
    steps["audit"] = measure([BIN / "graftmt", "audit", *files])
    steps["encode"] = measure([sys.executable, __file__, "--encode", folders["subwords"], folders["split"]])
    return {
        "seconds": {name: step.seconds for name, step in steps.items()},
        "total_seconds": sum(step.seconds for step in steps.values()),
        "megabytes": {name: step.megabytes for name, step in steps.items()},
        "training_pairs": json.loads((folders["split"] / "record.json").read_bytes())["pairs"],
    }


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--scale", type=int, nargs="*", default=[500_000, 5_000_000], help="pairs for all steps")
    options.add_argument("--encode", type=Path, nargs=2, help="only encode, in this process")
    options.add_argument("--alone", action="store_true", help="leave OpusFilter out")
    args = options.parse_args()
    if args.encode:
        encode(*args.encode)
        return
    if args.alone:
        report({f"{pairs} pairs": all_steps(pairs) for pairs in args.scale}, args.json)
        return
    files = corpus(500_000)
    seconds = {"graftmt": run_job(plan(files), "clean")[1].seconds, "opusfilter": opusfilter(files).seconds}
    figures = {
        "pairs_per_second": {name: 500_000 / each for name, each in seconds.items()},
        "ratio": seconds["opusfilter"] / seconds["graftmt"],
    }
    report(figures | {f"{pairs} pairs": all_steps(pairs) for pairs in args.scale}, args.json)


if __name__ == "__main__":
    main()
