"""A target shortlist: search considers only common pieces and those that align with the batch's source pieces."""

from collections.abc import Sequence

import numpy as np

from graftmt.model.folder import Model
from graftmt.text.subwords import flatten
from graftmt.transfer.pivot import link_pieces

COMMON, PER_PIECE = 100, 6


def learn_shortlist(model: Model, sources: Sequence[str], targets: Sequence[str]) -> dict[str, list[str]]:
    """The candidates of each source piece. Those under the empty key are always allowed."""
    encoded = model.target.encode(targets)
    links = link_pieces(model.source.encode(sources), encoded)
    # A piece may always be copied, which names and numbers need.
    shortlist = {piece: [piece] * (piece in model.target.ids) for piece in model.source.pieces}
    order = np.argsort(-links.counts, kind="stable")
    for source, target in zip(links.left[order].tolist(), links.right[order].tolist(), strict=True):
        candidates, piece = shortlist[model.source.pieces[source]], model.target.pieces[target]
        if len(candidates) <= PER_PIECE and piece not in candidates:
            candidates.append(piece)
    common = np.argsort(-np.bincount(flatten(encoded)[0]), kind="stable")[:COMMON]
    return {"": [model.target.pieces[index] for index in common]} | shortlist
