"""transformers' `generate` on sentences sorted by length, at the better of two precisions and batch sizes."""

import json
import time
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from torch.nn.utils.rnn import pad_sequence
from transformers import MarianConfig, MarianMTModel


def speed(model: MarianMTModel, sentences: list[list[int]], batch: int, **options: Any) -> float:
    pad, sentences, started = model.config.pad_token_id, sorted(sentences, key=len), time.perf_counter()
    for start in range(0, len(sentences), batch):
        inputs = pad_sequence(list(map(torch.tensor, sentences[start : start + batch])), True, pad).to(model.device)
        limits = {"max_new_tokens": 2 * inputs.shape[1] + 12} | options
        model.generate(inputs, attention_mask=inputs != pad, num_beams=4, early_stopping=True, **limits).cpu()
    return len(sentences) / (time.perf_counter() - started)


if __name__ == "__main__":
    job = json.loads(Path("job.json").read_bytes())
    marian = MarianMTModel(MarianConfig(**job["config"])).eval()
    marian.load_state_dict(load_file("marian.safetensors"), strict=False)
    kinds, text = (torch.float32, torch.bfloat16), job["ids"][:1000]
    print(json.dumps({"sentences_per_second": max(speed(marian.to(k), text, b) for k in kinds for b in (32, 128))}))
