"""Throughput of transformers' Seq2SeqTrainer at its best: length-grouped batches, autocast, fused AdamW."""

import json
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import MarianConfig, MarianMTModel, Seq2SeqTrainer, Seq2SeqTrainingArguments


def marian(job: dict[str, Any]) -> MarianMTModel:
    sizes = {"layers": job["layers"], "attention_heads": job["heads"], "ffn_dim": 4 * job["width"]}
    config = MarianConfig(
        vocab_size=job["pieces"] + 8,
        d_model=job["width"],
        activation_function="relu",
        scale_embedding=True,
        max_position_embeddings=512,
        pad_token_id=job["pieces"],
        decoder_start_token_id=job["pieces"],
        **{f"{stack}_{name}": size for stack in ("encoder", "decoder") for name, size in sizes.items()},
    )
    return MarianMTModel(config)


def throughput(job: dict[str, Any], pairs: list[list[list[int]]], **options: Any) -> float:
    model, pad, cuda = marian(job), job["pieces"], torch.cuda.is_available()
    size = round(job["batch_tokens"] * len(pairs) / sum(len(target) for _, target in pairs))
    marks, counts = [], []

    def collate(batch: list[dict[str, list[int]]]) -> dict[str, torch.Tensor]:
        inputs, labels = (
            pad_sequence([torch.tensor(pair[key]) for pair in batch], True, filler)
            for key, filler in (("input_ids", pad), ("labels", -100))
        )
        shifted = model.prepare_decoder_input_ids_from_labels(labels)
        return {"input_ids": inputs, "attention_mask": inputs != pad, "labels": labels, "decoder_input_ids": shifted}

    class Timed(Seq2SeqTrainer):
        def training_step(self, model: Any, inputs: dict[str, torch.Tensor], *args: Any) -> torch.Tensor:
            if len(counts) in (job["warm_up"], job["warm_up"] + job["steps"]):
                if cuda:
                    torch.cuda.synchronize()
                marks.append(time.perf_counter())
            counts.append((inputs["labels"] >= 0).sum())
            return super().training_step(model, inputs, *args)

    # The sampler sorts 50 batches at a time, or a quarter of the data. The timed steps must span whole cycles.
    pairs = pairs[: 4 * job["steps"] * size] if job["steps"] < 50 else pairs
    with tempfile.TemporaryDirectory() as folder:
        arguments = Seq2SeqTrainingArguments(
            folder,
            per_device_train_batch_size=size,
            max_steps=job["warm_up"] + job["steps"] + 1,
            label_smoothing_factor=0.1,
            max_grad_norm=0,
            use_cpu=not cuda,
            bf16=job["precision"] == "bf16",
            train_sampling_strategy="group_by_length",
            save_strategy="no",
            report_to=[],
            disable_tqdm=True,
            logging_nan_inf_filter=False,
            **options,
        )
        data = [{"input_ids": source, "labels": target} for source, target in pairs]
        Timed(model=model, args=arguments, train_dataset=data, data_collator=collate).train()
    return int(sum(counts[job["warm_up"] : -1])) / (marks[1] - marks[0])


if __name__ == "__main__":
    given = json.loads(sys.argv[1])
    print(json.dumps({"tokens_per_second": throughput(given, json.loads(Path(given["ids"]).read_bytes()))}))
