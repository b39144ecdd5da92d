"""Training, adaptation and decoding of Transformer-base on one GPU, against transformers.

It needs no network and no Snakemake: the text is random tokens with the lengths of news sentences.
Without a GPU, `--tiny` runs the same code on a toy size, which checks it and measures nothing useful.
"""

import sys
import time
from collections.abc import Callable

import numpy as np
import torch
from harness import parser, report

from graftmt.decoding.search import beam_search
from graftmt.decoding.settings import Decoding
from graftmt.model.architecture import Architecture, random_layers, random_rows
from graftmt.model.device import choose_device
from graftmt.model.transformer import Transformer
from graftmt.training.batches import Batches
from graftmt.training.loop import Objective, Trainer
from graftmt.training.settings import Training
from graftmt.training.tokens import Sentences
from graftmt.training.translation import Translation
from graftmt.transfer.adaptation import Adapter, Stack
from graftmt.transfer.settings import Adaptation

BASE = {"pieces": 32_000, "layers": 6, "width": 512, "heads": 8, "batch_tokens": 8192, "warm_up": 100, "steps": 100}
TINY = {"pieces": 96, "layers": 1, "width": 32, "heads": 2, "batch_tokens": 256, "warm_up": 2, "steps": 4}
OUTPUT_TOKENS = 24


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    wait = torch.cuda.synchronize if torch.cuda.is_available() else int
    wait()
    started = time.perf_counter()
    for _ in range(repeats):
        work()
    wait()
    return time.perf_counter() - started


class Bench:
    def __init__(self, size: dict[str, int]) -> None:
        self.size, self.device, draw = size, choose_device(), np.random.default_rng(0)
        sizes = {"width": size["width"], "heads": size["heads"], "feedforward": 4 * size["width"]}
        self.shape = Architecture(encoder_layers=size["layers"], decoder_layers=size["layers"], **sizes)
        table = random_rows(size["pieces"], size["width"], draw)
        self.weights = random_layers(self.shape, draw) | {"target_embedding": table, "output_bias": table[:, 0] * 0}
        lengths = draw.gamma(4, 7, (12 * size["batch_tokens"], 1)) * draw.uniform(
            0.85, 1.15, (12 * size["batch_tokens"], 2)
        )
        self.pairs = [
            [draw.integers(2, size["pieces"], n).tolist() for n in row] for row in lengths.astype(int).clip(2, 128)
        ]
        self.sides = [Sentences.of(side) for side in zip(*self.pairs, strict=True)]

    def network(self) -> Transformer:
        network = Transformer(self.shape, self.weights, torch.bfloat16).to(self.device)
        network.dropout = 0.1
        return network

    def batches(self, sides: list[Sentences]) -> Batches:
        return Batches(sides, [np.arange(len(self.pairs))], self.size["batch_tokens"], 0, self.device)

    def tokens_per_second(self, objective: Objective, settings: Training) -> float:
        trainer = Trainer(objective, settings, 0)
        seconds(trainer.step, self.size["warm_up"])
        return self.size["steps"] * self.size["batch_tokens"] / seconds(trainer.step, self.size["steps"])

    def train(self, **options: object) -> float:
        settings = Training.model_validate({"optimizer": "adamw", "learning_rate": 1e-4} | options)
        return self.tokens_per_second(Translation(self.network(), self.batches(self.sides), settings), settings)

    def adapt(self) -> float:
        child, parent = (Stack(self.network(), "source") for _ in range(2))
        adapter = Adapter(
            child,
            parent,
            {"text": self.batches(self.sides[:1]), "parent": self.batches(self.sides[1:])},
            Adaptation(),
            1,
            0,
        )
        return self.tokens_per_second(adapter, Training(optimizer="adamw", learning_rate=1e-4))

    def decode(self) -> dict[str, float]:
        """Both are made to give OUTPUT_TOKENS tokens: our end token is one that can never win."""
        from peers.transformers_train import marian
        from peers.transformers_translate import speed

        batch = self.size["batch_tokens"] // 16
        sources = sorted((source for source, _ in self.pairs[: 4 * batch]), key=len)
        ours, theirs = self.network().for_search(self.device), marian(self.size).to(self.device, torch.bfloat16).eval()
        ours.output_bias.data[0] = -1e4

        def search() -> None:
            for start in range(0, len(sources), batch):
                beam_search(ours, sources[start : start + batch], 0, Decoding(beam=4), [OUTPUT_TOKENS] * batch)

        lengths = {"min_new_tokens": OUTPUT_TOKENS, "max_new_tokens": OUTPUT_TOKENS}
        return {
            "graftmt": max(len(sources) / seconds(search) for _ in range(2)),
            "transformers": max(speed(theirs, sources, size, **lengths) for size in (batch // 4, batch, batch)),
        }

    def matrix_share(self, tokens_per_second: float) -> float:
        """The model's matrix products, as a share of the device's measured rate on large ones."""
        square = torch.randn(2 * [16 * self.shape.width], device=self.device, dtype=torch.bfloat16)
        rate = max(20 * 2 * len(square) ** 3 / seconds(lambda: square @ square, 20) for _ in range(2))
        return 6 * sum(array.size for array in self.weights.values() if array.ndim == 2) * tokens_per_second / rate


def main() -> None:
    from peers.transformers_train import throughput

    options = parser(__doc__)
    options.add_argument("--tiny", action="store_true")
    options.add_argument("--compile", action="store_true", help="also time training.compile, and the peer compiled")
    args = options.parse_args()
    if not args.tiny and not torch.cuda.is_available():
        sys.exit("there is no CUDA device; --tiny checks this script without one")
    bench = Bench(TINY if args.tiny else BASE)
    variants = [False, True][: 1 + args.compile]
    ours = {f"compile={flag}": bench.train(compile=flag) for flag in variants}
    job = bench.size | {"precision": "bf16"}
    theirs = {f"compile={flag}": throughput(job, bench.pairs, torch_compile=flag) for flag in variants}
    decoding = bench.decode()
    figures = {
        "device": torch.cuda.get_device_name() if torch.cuda.is_available() else "none",
        "tokens_per_second": {"graftmt": ours, "graftmt-muon": bench.train(optimizer="muon"), "transformers": theirs},
        "ratio": max(ours.values()) / max(theirs.values()),
        "share_of_matrix_rate": bench.matrix_share(max(ours.values())),
        "adaptation_tokens_per_second": bench.adapt(),
        "sentences_per_second": decoding,
        "decoding_ratio": decoding["graftmt"] / decoding["transformers"],
    }
    report(figures, args.json)


if __name__ == "__main__":
    main()
