"""The two ways to run a finished model: CTranslate2 on CPUs, and our own search on a GPU."""

import os
import tempfile
from collections.abc import Callable, Sequence
from itertools import chain, groupby
from pathlib import Path

import ctranslate2

from graftmt.decoding.settings import Decoding, batches_by_length, length_limit
from graftmt.model.ctranslate import write_ctranslate2
from graftmt.model.folder import Model
from graftmt.model.memory import keep_freed_memory
from graftmt.text.subwords import END

Engine = Callable[[Sequence[Sequence[int]]], list[list[int]]]
_BATCH_TOKENS = 1024  # source tokens times beam; larger batches fall out of the cache and lengthen a shortlist


def usable_cores() -> int:
    """Snakemake and most schedulers grant a job its cores through OMP_NUM_THREADS."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    granted = os.environ.get("OMP_NUM_THREADS", "")
    return int(granted) if granted.isdigit() else cores


def choose_engine(model: Model, settings: Decoding) -> Engine:
    if ctranslate2.get_cuda_device_count():
        import torch

        if torch.cuda.is_available():
            return torch_engine(model, settings)
    return ctranslate2_engine(model, settings)


def torch_engine(model: Model, settings: Decoding) -> Engine:
    from graftmt.decoding.search import search_all
    from graftmt.model.device import choose_device, choose_precision
    from graftmt.model.transformer import Transformer

    device = choose_device()
    network = Transformer(model.shape, model.weights, choose_precision(device)).for_search(device)
    return lambda sources: search_all(network, sources, model.target.ids[END], settings)


def ctranslate2_engine(model: Model, settings: Decoding, compute_type: str = "int8") -> Engine:
    """One batch on each core is much faster than all cores on one batch."""
    cores = usable_cores()
    keep_freed_memory()
    with tempfile.TemporaryDirectory() as folder:
        write_ctranslate2(model, Path(folder))
        if model.shortlist:
            rows = (f"{piece}\t{' '.join(candidates)}\n" for piece, candidates in model.shortlist.items() if candidates)
            Path(folder, "vmap.txt").write_text("".join(rows), "utf-8")
        translator = ctranslate2.Translator(
            folder, compute_type=compute_type, inter_threads=cores, intra_threads=1, max_queued_batches=-1
        )

    def run(sources: Sequence[Sequence[int]]) -> list[list[int]]:
        pending: dict[int, ctranslate2.AsyncTranslationResult] = {}
        tokens = min(_BATCH_TOKENS // settings.beam, sum(map(len, sources)) // cores + 1)
        # CTranslate2 has one length limit for a batch. Equal lengths keep a line's result free of its neighbours.
        runs = (groupby(batch, lambda index: len(sources[index])) for batch in batches_by_length(sources, tokens))
        for length, group in chain.from_iterable(runs):
            batch = list(group)
            futures = translator.translate_batch(
                [[model.source.pieces[token] for token in sources[index]] for index in batch],
                asynchronous=True,
                beam_size=settings.beam,
                length_penalty=settings.length_penalty,
                no_repeat_ngram_size=settings.no_repeat or 0,
                use_vmap=bool(model.shortlist),
                max_input_length=0,
                max_decoding_length=length_limit(length),
            )
            pending.update(zip(batch, futures, strict=True))
        results = (pending[index].result().hypotheses[0] for index in range(len(sources)))
        return [[model.target.ids[piece] for piece in pieces] for pieces in results]

    return run
