"""Measuring a model on its dev set while it trains."""

from collections.abc import Sequence

import torch

from graftmt.decoding.search import search_all
from graftmt.decoding.settings import Decoding
from graftmt.evaluation.metrics import Scorer
from graftmt.model.architecture import MAX_POSITIONS
from graftmt.model.folder import Model
from graftmt.model.packing import pack_lists
from graftmt.model.transformer import Transformer
from graftmt.text.subwords import END
from graftmt.training.settings import Training

_SENTENCES_PER_BATCH = 64


class Validation:
    def __init__(
        self, network: Transformer, model: Model, sources: Sequence[str], targets: Sequence[str], settings: Training
    ) -> None:
        self._network, self._words, self._select = network, model.target, settings.select
        # Only here, where nothing is reported, is a line that the model cannot hold cut short.
        self._sources, self._targets = (
            [ids[:MAX_POSITIONS] for ids in words.encode(lines)]
            for words, lines in ((model.source, sources), (model.target, targets))
        )
        self._scorer = Scorer(targets, model.target.lang, model.target.rules.lowercase)

    @torch.no_grad()
    def __call__(self) -> dict[str, float]:
        network = self._network.for_search(self._network.device)
        loss = self._loss(network)
        if self._select == "loss":
            return {"dev_loss": loss, "score": -loss}
        outputs = search_all(network, self._sources, self._words.ids[END], Decoding(beam=1))
        scores = self._scorer.score(self._words.decode(outputs))
        return {
            "dev_loss": loss,
            "dev_bleu": scores.bleu,
            "dev_chrf": scores.chrf,
            "score": getattr(scores, self._select),
        }

    def _loss(self, network: Transformer) -> float:
        total = 0.0
        for start in range(0, len(self._sources), _SENTENCES_PER_BATCH):
            rows = slice(start, start + _SENTENCES_PER_BATCH)
            source, target = (pack_lists(side[rows], network.device) for side in (self._sources, self._targets))
            total += float(network.loss(source, target)) * target.offsets[-1]
        return float(total / sum(map(len, self._targets)))
