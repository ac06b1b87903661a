"""Comparing titles and paths by their words. A word that many pages have counts for little."""

import math
import re
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain
from unicodedata import normalize
from urllib.parse import unquote_plus

from msgspec import Struct

from crawler.page.content.overlap import words_of
from crawler.urls.twins import twin_key

Words = tuple[str, ...]

_ACCENTS = re.compile("[\u0300-\u036f]")
_SITE_WIDE = 0.6  # of a site's pages


class Agreement(Struct, gc=False):
    share: float
    is_same: bool
    has_swap: bool  # each has a word that the other lacks, as "Shirt, red" and "Shirt, blue"


def title_words(title: str) -> Words:
    """Without case and accents."""
    if not title.isascii():
        title = _ACCENTS.sub("", normalize("NFKD", title))
    return tuple(map(sys.intern, dict.fromkeys(words_of([title.replace("_", " ")]))))


def address_words(url: str) -> tuple[Words, Words]:
    """Those of its path and query, and those that name the page itself. No file ending counts."""
    folder, _, name = twin_key(url).rpartition("/")
    if query := url.partition("?")[2]:
        pairs = [unquote_plus(pair).partition("=") for pair in query.split("&")]
        folder = " ".join([folder, name, *(pair[0] for pair in pairs)])
        name = " ".join(pair[2] or pair[0] for pair in pairs)
    slug = title_words(name)
    return tuple(dict.fromkeys(_folder_words(folder) + slug)), slug


_folder_words = lru_cache(maxsize=1024)(title_words)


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
