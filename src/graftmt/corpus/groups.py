"""Groups of pairs that are versions of one sentence, and so must stay on one side of a split."""

import numpy as np
from numpy import ndarray

from graftmt.corpus.keys import compiled

# A line paired with more different lines than this is a stock phrase such as "OK", and joins nothing.
# A verse of Tanzil has up to 12 translations in one language.
MAX_PARTNERS = 30
# Links that still chain this many pairs are accidents, and such a group is left to training.
MAX_GROUP = 200


def find_groups(hashes: ndarray) -> tuple[ndarray, ndarray]:
    """Join pairs that share a source or a target. `hashes` is [pairs, 2].

    Returns each pair's group, named by its first pair, and which of its sides are stock phrases.
    """
    sides = [np.unique(hashes[:, side], return_index=True, return_inverse=True)[1:] for side in (0, 1)]
    (_, sources), (_, targets) = sides
    distinct = np.unique(sources * len(hashes) + targets, return_index=True)[1]
    stock = np.stack([np.bincount(ids[distinct])[ids] > MAX_PARTNERS for ids in (sources, targets)], axis=1)
    links = np.stack([firsts[ids] for firsts, ids in sides], axis=1)
    own = np.arange(len(hashes))
    groups = _components(np.where(stock, own[:, None], links))
    chained = np.bincount(groups[distinct], minlength=len(hashes))[groups] > MAX_GROUP
    return np.where(chained, own, groups), stock | chained[:, None]


@compiled
def _components(links: ndarray) -> ndarray:
    """Union-find, where a root is always the smallest member."""
    parents = np.arange(len(links))
    for pair in range(len(links)):
        for other in links[pair]:
            a, b = pair, other
            while parents[a] != a:
                parents[a] = a = parents[parents[a]]
            while parents[b] != b:
                parents[b] = b = parents[parents[b]]
            parents[max(a, b)] = min(a, b)
    for pair in range(len(links)):
        parents[pair] = parents[parents[pair]]
    return parents
