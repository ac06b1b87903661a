"""How much of two pages' text is the same, once their sites' templates are left out."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from crawler.page.content.text import BREAK, IMAGE, PageText

SAMPLE = 600  # pages of a site, spread evenly, that are enough to learn its template
# A section's menu is on few of a site's pages, but a product's variants are fewer still.
_FEWEST_PAGES, _LEAST_SHARE = 6, 0.02
_FEWEST_PAIRS = 8
# Kana and ideographs are written without spaces, so each is a word.
_find_words = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W\u3040-\u30ff\u3400-\u9fff]+").findall


class Template:
    """The blocks that many pages of a site repeat. It takes one sample for each site."""

    def __init__(self, *samples: Iterable[PageText]) -> None:
        self._blocks: set[str] = {""}
        for sample in samples:
            counts, digests = Counter[str](), set[int]()
            for text in sample:
                if (digest := text.digest()) not in digests:
                    digests.add(digest)
                    counts.update(set(_blocks(text)))
            pages = len(digests)
            many = min(max(2, pages * 0.6), max(_FEWEST_PAGES, pages * _LEAST_SHARE))
            self._blocks.update(block for block, count in counts.items() if count >= many)

    def own_blocks(self, text: PageText) -> list[str]:
        """In their order, without images."""
        repeated = self._blocks
        return [block for block in _blocks(text) if block not in repeated and block[0] != IMAGE]

    def own_images(self, text: PageText) -> list[str]:
        """Their addresses."""
        addresses = text.body.split(IMAGE)[1::2]
        return [each for each in addresses if f"{IMAGE}{each}{IMAGE}" not in self._blocks]


def words_of(blocks: Iterable[str]) -> list[str]:
    """In lower case, without punctuation."""
    return _find_words(" ".join(blocks).lower())


def same_share(first: Sequence[str], second: Sequence[str]) -> float:
    """From 0 to 1, for two pages' own blocks. Markup, order and punctuation count for little."""
    shared = set(first).intersection(second)
    rest = [block for block in first if block not in shared]
    other_rest = [block for block in second if block not in shared]
    if not rest and not other_rest:
        return 1.0
    differing = _size(rest) + _size(other_rest)
    alike = _same_pairs(rest, other_rest) if rest and other_rest else 0.0
    return 1 - differing * (1 - alike) / (_size(first) + _size(second))


def kept_share(old: Sequence[str], new: Sequence[str]) -> float | None:
    """How much of `old` is in `new`, whose template need not be known. None if it is too short."""
    ours, theirs = (set(pairwise(words_of(blocks))) for blocks in (old, new))
    return len(ours & theirs) / len(ours) if len(ours) >= _FEWEST_PAIRS else None


def _same_pairs(first: Iterable[str], second: Iterable[str]) -> float:
    """Of neighbouring words, as any two texts in one language share most single ones."""
    ours, theirs = (set(pairwise(["", *words_of(blocks), ""])) for blocks in (first, second))
    return 2 * len(ours & theirs) / (len(ours) + len(theirs))


def _blocks(text: PageText) -> Iterable[str]:
    return map(str.strip, text.body.split(BREAK))


def _size(blocks: Iterable[str]) -> int:
    return sum(map(len, blocks))
