"""Beam search with a key/value cache, in torch. It serves validation and GPUs."""

from collections.abc import Sequence
from functools import partial

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from graftmt.decoding.settings import Decoding, batches_by_length, length_limit
from graftmt.model.operations import split_heads
from graftmt.model.packing import pack_lists
from graftmt.model.transformer import Layer, Transformer

Ids = Sequence[int]


class _Decoder:
    """Steps through the decoder. Rows are grouped by sentence, with equally many hypotheses for each."""

    def __init__(self, network: Transformer, sources: Sequence[Ids]) -> None:
        self._network, self._heads = network, network.shape.heads
        self._layers = [layer for layer in network.decoder if isinstance(layer, Layer)]
        source = pack_lists(sources, network.device)
        memory = network.encode(source)
        self._mask = source.mask[:, None, None]
        self._memory = [
            [split_heads(source.spread(x), self._heads).contiguous() for x in layer.keys_and_values(memory)]
            for layer in self._layers
        ]
        self._cache: list[list[Tensor]] = [[] for _ in self._layers]  # [rows, heads, steps, size] each

    def step(self, tokens: Tensor, position: int) -> Tensor:
        """Log-probabilities of the next token, [rows, vocabulary]."""
        network = self._network
        x = network.embed(network.target_embedding, tokens, torch.full_like(tokens, position))
        for index, layer in enumerate(self._layers):
            x = layer(x, partial(self._attend, index), partial(self._consult, index))
        return network.logits(x).log_softmax(1)

    def _attend(self, index: int, *projections: Tensor) -> Tensor:
        q, *news = (split_heads(x[:, None], self._heads) for x in projections)
        olds = self._cache[index]
        self._cache[index] = [torch.cat(pair, 2) for pair in zip(olds, news, strict=True)] if olds else news
        k, v = self._cache[index]
        return scaled_dot_product_attention(q, k, v).flatten(1)

    def _consult(self, index: int, q: Tensor) -> Tensor:
        """A sentence's hypotheses are the queries of one attention, so its source is stored once."""
        q = split_heads(q.unflatten(0, (len(self._mask), -1)), self._heads)
        k, v = self._memory[index]
        mixed = scaled_dot_product_attention(q, k, v, self._mask)
        return mixed.transpose(1, 2).flatten(2).flatten(0, 1)

    def keep_rows(self, rows: Tensor) -> None:
        self._cache = [[x.index_select(0, rows) for x in pair] for pair in self._cache]

    def keep_sentences(self, sentences: Tensor) -> None:
        self._memory = [[x.index_select(0, sentences) for x in pair] for pair in self._memory]
        self._mask = self._mask.index_select(0, sentences)


def _without_repeats(steps: Tensor, prefixes: Tensor, size: int) -> Tensor:
    """Rule out each token that would end a run of `size` which its row already holds. The others share its chance."""
    runs = prefixes.unfold(1, size, 1)
    repeated = (runs[:, :, :-1] == prefixes[:, None, 1 - size :]).all(2)
    return steps.scatter_add_(1, runs[:, :, -1], torch.where(repeated, -torch.inf, 0)).log_softmax(1)


@torch.no_grad()
def beam_search(
    network: Transformer, sources: Sequence[Ids], end: int, settings: Decoding, limits: Sequence[int]
) -> list[list[int]]:
    """The best translation of each source, without its end token.

    A hypothesis is finished when the end token is among the `beam` best candidates of a step, or at the
    sentence's limit. A sentence is done when `beam` hypotheses have finished. A translation is never empty.
    """
    device, beam = network.device, settings.beam
    decoder, results = _Decoder(network, sources), [list[int]() for _ in sources]
    # One entry for each sentence that is still searched:
    numbers, limit = torch.arange(len(sources), device=device), torch.tensor(limits, device=device)
    finished, best_score = torch.zeros_like(limit), torch.full(limit.shape, -torch.inf, device=device)
    best = limit.new_full((len(sources), max(limits)), end)
    scores, prefixes = torch.zeros_like(best_score)[:, None], best[:, None, :0]  # [sentences, hypotheses, ...]
    tokens = torch.full_like(limit, -1)
    for length in range(1, max(limits) + 1):
        steps = decoder.step(tokens, length - 1).float()
        if length == 1:
            steps[:, end] = -torch.inf
        if settings.no_repeat and length > settings.no_repeat:
            steps = _without_repeats(steps, prefixes.flatten(0, 1), settings.no_repeat)
        size, width = steps.shape[1], scores.shape[1]
        totals = steps.add_(scores.view(-1, 1)).view(len(scores), -1)
        scores, picks = totals.topk(min(2 * beam, totals.shape[1]))
        origins, words = picks // size, picks % size
        prefixes = torch.cat([prefixes.take_along_dim(origins[:, :, None], 1), words[:, :, None]], 2)

        ending = ((words == end) | (limit == length)[:, None])[:, :beam] & scores[:, :beam].isfinite()
        score, which = (scores[:, :beam] / length**settings.length_penalty).masked_fill(~ending, -torch.inf).max(1)
        winner = prefixes.take_along_dim(which[:, None, None], 1)[:, 0]
        best[:, :length] = torch.where((score > best_score)[:, None], winner, best[:, :length])
        best_score, finished = torch.maximum(best_score, score), finished + ending.sum(1)

        scores, alive = scores.masked_fill(words == end, -torch.inf).topk(min(beam, scores.shape[1]))
        prefixes = prefixes.take_along_dim(alive[:, :, None], 1)
        rows = origins.gather(1, alive) + width * torch.arange(len(alive), device=device)[:, None]
        done = (finished >= beam) | (limit == length)
        if done.any():
            for number, ids in zip(numbers[done].tolist(), best[done].tolist(), strict=True):
                results[number] = ids[: ids.index(end)] if end in ids else ids
            going = (~done).nonzero()[:, 0]
            if not len(going):
                break
            numbers, limit, finished, best_score, best, scores, prefixes, rows = (
                x[going] for x in (numbers, limit, finished, best_score, best, scores, prefixes, rows)
            )
            decoder.keep_sentences(going)
        decoder.keep_rows(rows.flatten())
        tokens = prefixes[:, :, -1].flatten()
    return results


def search_all(network: Transformer, sources: Sequence[Ids], end: int, settings: Decoding) -> list[list[int]]:
    """`beam_search` over any number of sources, in batches of bounded memory."""
    results = [list[int]() for _ in sources]
    tokens = (65_536 if network.device.type == "cuda" else 8192) // settings.beam
    for batch in batches_by_length(sources, tokens):
        chosen = [sources[index] for index in batch]
        found = beam_search(network, chosen, end, settings, [length_limit(len(ids)) for ids in chosen])
        for index, ids in zip(batch, found, strict=True):
            results[index] = ids
    return results
