"""How much of a test set a training corpus gives away."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from graftmt.corpus.keys import Keys
from graftmt.corpus.lookup import Lookup
from graftmt.corpus.matching import Matcher


@dataclass(frozen=True)
class Audit:
    leaked: list[int]  # places of the test pairs whose source or target matches a training line
    lookups: list[str]  # for each test source, the target of the nearest training source


def audit(training: Iterable[Sequence[Sequence[str]]], sources: Sequence[str], targets: Sequence[str]) -> Audit:
    """`training` yields chunks of [sources, targets], so a corpus of any size takes little memory."""
    matcher, lookup = Matcher([*sources, *targets]), Lookup(sources)
    for training_sources, training_targets in training:
        keys = Keys(training_sources)
        matcher.matches(keys)
        matcher.matches(Keys(training_targets))
        lookup.offer(training_sources, training_targets, keys)
    return Audit(np.flatnonzero(matcher.met.reshape(2, -1).any(0)).tolist(), lookup.answers)
