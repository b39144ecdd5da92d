"""A target shortlist: search considers only common pieces and those that align with the batch's source pieces."""

from collections.abc import Sequence

import numpy as np

from graftmt.model.folder import Model
from graftmt.text.subwords import flatten
from graftmt.transfer.alignment import align

COMMON, PER_PIECE = 100, 6


def learn_shortlist(model: Model, sources: Sequence[str], targets: Sequence[str]) -> dict[str, list[str]]:
    """The candidates of each source piece. Those under the empty key are always allowed."""
    (left, left_lengths), (right, right_lengths) = (
        flatten(model.source.encode(sources)),
        flatten(model.target.encode(targets)),
    )
    links = align(left, np.r_[0, left_lengths.cumsum()], right, np.r_[0, right_lengths.cumsum()])
    keys, counts = np.unique(left[links[:, 0]] * np.int64(len(model.target)) + right[links[:, 1]], return_counts=True)
    # A piece may always be copied, which names and numbers need.
    shortlist = {piece: [piece] * (piece in model.target.ids) for piece in model.source.pieces}
    for key in keys[np.argsort(-counts, kind="stable")].tolist():
        source, target = divmod(key, len(model.target))
        candidates, piece = shortlist[model.source.pieces[source]], model.target.pieces[target]
        if len(candidates) <= PER_PIECE and piece not in candidates:
            candidates.append(piece)
    common = np.argsort(-np.bincount(right), kind="stable")[:COMMON]
    return {"": [model.target.pieces[index] for index in common]} | shortlist
