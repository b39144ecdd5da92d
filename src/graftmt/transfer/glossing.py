"""Back-translation with no reverse model: each phrase is replaced by one that it translates in the child's pairs.

The result is clumsy, but its words are right, and it shows each of them in many more sentences than the child has.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from random import Random

import numpy as np
import regex
from numpy import ndarray

from graftmt.text.languages import bleu_tokenizer
from graftmt.text.normalize import lowercase
from graftmt.transfer.alignment import align

LONGEST = 5  # words in a target phrase
_STEM = 5  # letters by which words are aligned, so that the forms of a word pool their evidence
_PASS_OVER = 0.1  # the chance of splitting a phrase that is known whole
# A word keeps the space before it, so that joining words restores the spacing.
_SPACED, _UNSPACED = regex.compile(r" ?(?:\w+(?:['’]\w+)*|\S)"), regex.compile(r" ?(?:[\p{Latin}\d]+|\X)")
Links = Sequence[Sequence[int]]


def words_of(line: str, lang: str) -> list[str]:
    """In a script without spaces, each character is a word."""
    return _SPACED.findall(f" {line}") if bleu_tokenizer(lang) == "13a" else _UNSPACED.findall(line)


def phrases(links: Links, sources: int, targets: int) -> Iterator[tuple[slice, slice]]:
    """The source and target spans that are linked to nothing outside each other (Koehn, Och and Marcu 2003).

    A target word without links gets an empty source.
    """
    of_source, of_target = [list[int]() for _ in range(sources)], [list[int]() for _ in range(targets)]
    for source, target in links:
        of_source[source].append(target)
        of_target[target].append(source)
    for start in range(targets):
        if not of_target[start]:
            yield slice(0, 0), slice(start, start + 1)
        linked: list[int] = []
        for stop in range(start + 1, min(targets, start + LONGEST) + 1):
            linked += of_target[stop - 1]
            if linked and max(linked) - min(linked) < LONGEST + 2:
                span = slice(min(linked), max(linked) + 1)
                if all(start <= target < stop for own in of_source[span] for target in own):
                    yield span, slice(start, stop)


class Glossary:
    def __init__(self, pairs: Sequence[Sequence[str]], langs: Sequence[str]) -> None:
        """`pairs` are [sources, targets]."""
        self._langs = langs
        sources, targets = ([words_of(line, lang) for line in lines] for lines, lang in zip(pairs, langs, strict=True))
        inner = Counter(word for words in sources for word in words[1:])
        # Every occurrence is listed, so a draw from the list follows the frequencies.
        self._table: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for source, target, links in zip(sources, targets, _link(sources, targets), strict=True):
            if inner[source[0]] <= inner[small := lowercase(source[0], langs[0])]:  # not a name
                source[0] = small
            keys = _keys(target)
            for source_span, target_span in phrases(links, len(source), len(target)):
                self._table[keys[target_span]].append("".join(source[source_span]))

    def gloss(self, line: str, random: Random) -> str | None:
        """A source for a target line, if the child's pairs have all of its words."""
        keys, parts, start = _keys(words_of(line, self._langs[1])), [], 0
        while start < len(keys):
            for stop in range(min(len(keys), start + LONGEST), start, -1):
                known = self._table.get(keys[start:stop])
                if known and (stop == start + 1 or random.random() >= _PASS_OVER):
                    break
            else:
                return None
            parts.append(random.choice(known))
            start = stop
        text = "".join(parts).strip()
        return text if line[0].islower() else text[:1].title() + text[1:]


def _keys(words: Sequence[str]) -> tuple[str, ...]:
    return tuple(word.lstrip().lower() for word in words)


def _stems(sentences: Sequence[Sequence[str]]) -> tuple[ndarray, ndarray]:
    known: dict[str, int] = {}
    ids = [known.setdefault(key[:_STEM], len(known)) for words in sentences for key in _keys(words)]
    return np.array(ids, np.int32), np.cumsum([0, *map(len, sentences)])


def _link(sources: Sequence[Sequence[str]], targets: Sequence[Sequence[str]]) -> Iterator[Links]:
    """Each pair's links, as places in its two sentences."""
    (left, left_offsets), (right, right_offsets) = _stems(sources), _stems(targets)
    links = align(left, left_offsets, right, right_offsets)
    for index, own in enumerate(np.split(links, np.searchsorted(links[:, 0], left_offsets[1:-1]))):
        yield (own - [left_offsets[index], right_offsets[index]]).tolist()
