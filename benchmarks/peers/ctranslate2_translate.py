"""CTranslate2 in int8, at the best of its thread layouts and batch sizes."""

import json
import os
import time
from pathlib import Path

import ctranslate2


def speed(sentences: list[list[str]], workers: int, threads: int, batch: int) -> float:
    translator = ctranslate2.Translator(".", compute_type="int8", inter_threads=workers, intra_threads=threads)
    started = time.perf_counter()
    translator.translate_batch(sentences, beam_size=4, max_batch_size=batch, max_decoding_length=64)
    return len(sentences) / (time.perf_counter() - started)


if __name__ == "__main__":
    job, cores = json.loads(Path("job.json").read_bytes()), len(os.sched_getaffinity(0))
    text = [[job["pieces"][token] for token in ids] for ids in job["ids"]]
    layouts = [(1, cores, 32), *((cores, 1, batch) for batch in (16, 32, 64, 128))]
    best = max(layouts, key=lambda layout: speed(text[:2000], *layout))
    print(json.dumps({"sentences_per_second": speed(text, *best)}))
