"""Training throughput in target tokens a second, against Eole and transformers on the same model and optimiser."""

import json
import statistics
import sys
import time
from collections.abc import Callable

import eole_runs
from harness import HERE, Finished, measure, parser, peer, report, tcmalloc
from workloads import WARM_UP, WORKLOADS, Workload

Outcome = tuple[float, float]  # tokens a second, megabytes


def time_graftmt(workload: Workload, precision: str, optimizer: str) -> float:
    """Runs in a process of its own, so that its memory can be measured."""
    import numpy as np

    from graftmt.model.device import choose_device, choose_precision
    from graftmt.model.transformer import Transformer
    from graftmt.text.subwords import Vocabulary
    from graftmt.training.batches import Batches
    from graftmt.training.loop import Trainer
    from graftmt.training.settings import Training
    from graftmt.training.tokens import Sentences
    from graftmt.training.translation import Translation
    from graftmt.transfer.grafting import fresh_model

    folder, device = workload.prepare(), choose_device()
    settings = Training(optimizer=optimizer, learning_rate=5e-4, precision=precision, dropout=0.1)
    sides = [Sentences.of(side) for side in zip(*json.loads((folder / "ids.json").read_bytes()), strict=True)]
    words = Vocabulary.load(folder, "target")
    weights = fresh_model(workload.shape, words, words, 0).weights
    network = Transformer(workload.shape, weights, choose_precision(device, settings.precision)).to(device)
    del weights
    network.dropout = settings.dropout
    batches = Batches(sides, [np.arange(len(sides[0]))], workload.batch_tokens, 0, device)
    trainer, times = Trainer(Translation(network, batches, settings), settings, 0), []
    for _ in range(WARM_UP + workload.steps):
        trainer.step()
        times.append(time.perf_counter())
    tokens = sum(int(sides[1].lengths[batches.rows(step)].sum()) for step in range(WARM_UP, len(times)))
    return tokens / (times[-1] - times[WARM_UP - 1])


def _outcome(finished: Finished) -> Outcome:
    return finished.json["tokens_per_second"], finished.megabytes


def contenders(name: str, precision: str) -> dict[str, Callable[[], Outcome]]:
    workload = WORKLOADS[name]
    folder = workload.prepare()
    own = [sys.executable, __file__, "--workload", name, "--precision", precision, "--alone"]
    job = {"ids": str(folder / "ids.json"), "precision": precision, "warm_up": WARM_UP} | vars(workload)
    trainer = [HERE / "peers/transformers_train.py", json.dumps(job)]
    return {
        "graftmt": lambda: _outcome(measure([*own, "adamw"])),
        "graftmt-muon": lambda: _outcome(measure([*own, "muon"])),
        "eole": lambda: eole_runs.throughput(workload, precision),
        "transformers": lambda: _outcome(measure([peer("transformers") / "python", *trainer], tcmalloc())),
    }


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--workload", choices=WORKLOADS, default="w")
    options.add_argument("--precision", choices=["bf16", "fp32"], default="bf16")
    options.add_argument("--peers", nargs="*", choices=["eole", "transformers", "graftmt-muon"], default=["eole"])
    options.add_argument("--rounds", type=int, default=1, help="turns that each takes; the median counts")
    options.add_argument("--alone", choices=["adamw", "muon"], help="time graftmt in this process, and nothing else")
    args = options.parse_args()
    if args.alone:
        print(json.dumps({"tokens_per_second": time_graftmt(WORKLOADS[args.workload], args.precision, args.alone)}))
        return
    runs, names = contenders(args.workload, args.precision), ["graftmt", *args.peers]
    rounds = [{name: runs[name]() for name in names} for _ in range(args.rounds)]
    speeds, memory = ({name: statistics.median(each[name][i] for each in rounds) for name in names} for i in (0, 1))
    figures = {"workload": args.workload, "precision": args.precision, "tokens_per_second": speeds, "megabytes": memory}
    if peers := [name for name in names if not name.startswith("graftmt")]:
        fastest = max(peers, key=lambda name: speeds[name])
        figures |= {"ratio": speeds["graftmt"] / speeds[fastest], "memory_ratio": memory["graftmt"] / memory[fastest]}
    report(figures, args.json)


if __name__ == "__main__":
    main()
