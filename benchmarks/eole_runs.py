"""Running Eole at its best: pure bf16, tcmalloc, and no attention statistics."""

import json
import re
import shutil
from typing import Any

import yaml
from harness import WORK, Finished, measure, peer, tcmalloc
from workloads import WARM_UP, Workload

MODEL = WORK / "eole-model"
_REPORT = re.compile(r"Step +(\d+).*bsz: +\d+/ *(\d+)/ *\d+; +\d+/ *(\d+) tok/s")
_REPORT_EVERY = 5


def train(workload: Workload, precision: str, steps: int, **training: Any) -> tuple[Finished, list[tuple[int, float]]]:
    """Also returns the target tokens and the seconds between each two of Eole's reports."""
    folder = workload.prepare()
    shutil.rmtree(MODEL, ignore_errors=True)
    config = {
        "seed": 1,
        "share_vocab": True,
        "src_vocab": str(folder / "counts.txt"),
        "src_vocab_size": workload.pieces,
        "vocab_size_multiple": 8,
        "report_every": _REPORT_EVERY,
        "data": {"corpus_1": {"path_src": str(folder / "source.txt"), "path_tgt": str(folder / "target.txt")}},
        "training": {
            "model_path": str(MODEL),
            "train_steps": steps,
            "compute_dtype": precision,
            "use_amp": False,
            "num_workers": 0,
            "bucket_size": len(json.loads((folder / "ids.json").read_bytes())),
            "batch_type": "tokens",
            "batch_size": _batch_size(workload),
            "normalization": "tokens",
            "optim": "adam",
            "adam_beta2": 0.98,
            "learning_rate": 1.0,
            "decay_method": "noam",
            "warmup_steps": 1000,
            "max_grad_norm": 0,
            "param_init_method": "xavier_uniform",
            "label_smoothing": 0.1,
            "dropout": [0.1],
            "attention_dropout": [0.0],
            "log_attention_entropy": False,
            "self_attn_backend": "pytorch",
        }
        | training,
        "model": {
            "architecture": "transformer",
            "layers": workload.layers,
            "hidden_size": workload.width,
            "heads": workload.heads,
            "transformer_ff": 4 * workload.width,
            "share_embeddings": True,
            "share_decoder_embeddings": True,
            "embeddings": {"word_vec_size": workload.width, "position_encoding_type": "SinusoidalInterleaved"},
        },
    }
    (WORK / "eole.yaml").write_text(yaml.safe_dump(config))
    finished = measure([peer("eole") / "eole", "train", "-config", "eole.yaml"], tcmalloc())
    reports = [(int(size) * _REPORT_EVERY, int(rate)) for _, size, rate in _REPORT.findall(finished.log)]
    return finished, [(tokens, tokens / rate) for tokens, rate in reports]


def _batch_size(workload: Workload) -> int:
    """Eole's size limits the longer side with its padding. This gives batches of our real target tokens."""
    pairs = json.loads((workload.prepare() / "ids.json").read_bytes())
    longer = sum(max(len(source) - 1, len(target) + 1) for source, target in pairs)
    return round(workload.batch_tokens * longer / sum(len(target) for _, target in pairs))


def throughput(workload: Workload, precision: str) -> tuple[float, float]:
    finished, reports = train(workload, precision, WARM_UP + workload.steps)
    tokens, seconds = map(sum, zip(*reports[WARM_UP // _REPORT_EVERY :], strict=True))
    return tokens / seconds, finished.megabytes
