"""Comparing titles and paths by their words. A word that many pages have counts for little."""

import math
import re
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple
from unicodedata import normalize
from urllib.parse import unquote_plus

from crawler.page.content.overlap import words_of
from crawler.urls.twins import twin_key

Words = tuple[str, ...]

_ACCENTS = re.compile("[\u0300-\u036f]")
_SITE_WIDE = 0.6  # of a site's pages


class Agreement(NamedTuple):
    share: float
    is_same: bool
    has_swap: bool  # each has a word that the other lacks, as "Shirt, red" and "Shirt, blue"


def title_words(title: str) -> Words:
    """Without case and accents."""
    if not title.isascii():
        title = _ACCENTS.sub("", normalize("NFKD", title))
    return tuple(map(sys.intern, dict.fromkeys(words_of([title.replace("_", " ")]))))


def path_words(url: str) -> Words:
    """Those of the query too, but not the file's ending."""
    return title_words(f"{twin_key(url)} {unquote_plus(url.partition('?')[2])}")


def slug_of(url: str) -> Words:
    """The words that name the page itself: its query's values, or else its path's last part."""
    values = " ".join(pair.partition("=")[2] for pair in url.partition("?")[2].split("&"))
    return title_words(unquote_plus(values) or twin_key(url).rpartition("/")[2])


def site_wide(names: Sequence[Words]) -> set[str]:
    """Such as the site's own name, which a relaunch may change on every page."""
    counts = Counter(chain.from_iterable(names))
    return {word for word, count in counts.items() if count >= max(2, _SITE_WIDE * len(names))}


class Vocabulary:
    """The weight of each word in the titles, or the paths, of both sites."""

    def __init__(self, names: Iterable[Words]) -> None:
        counts = Counter(chain.from_iterable(names))
        by_count = {count: 1 / math.log2(max(2, count) + 2) for count in set(counts.values())}
        self._weight = {word: by_count[count] for word, count in counts.items()}.__getitem__

    def compare(self, old: Words, new: Words) -> Agreement:
        shared = [word for word in old if word in new]
        if not shared:
            return Agreement(0.0, False, False)
        if len(shared) == len(old) == len(new):
            return Agreement(1.0, True, False)
        share = 2 * sum(map(self._weight, shared)) / sum(map(self._weight, old + new))
        return Agreement(share, False, len(shared) < min(len(old), len(new)))
