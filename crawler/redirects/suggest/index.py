"""Finding the few new pages that an old one is worth comparing with."""

from collections.abc import Hashable, Iterator, Sequence
from heapq import nlargest

from crawler.redirects.suggest.model import Page

_CANDIDATES = 4
_CROWD = 12  # a key that more pages have leads to none, which keeps the work linear
_KEYS = 1_600_000  # phrases in the whole index
_FEWEST_KEYS = 4  # for each page
_WHOLE_NAME = 3  # votes, where a phrase or a word has one


class Index:
    def __init__(self, pages: Sequence[Page]) -> None:
        self._depth = max(_FEWEST_KEYS, _KEYS // max(1, len(pages)))
        self._pages: dict[Hashable, tuple[int, ...]] = {}
        known = self._pages
        for number, page in enumerate(pages):
            alone = (number,)
            for key in (*page.phrases[: self._depth], *_words(page), *_whole_names(page)):
                others = known.setdefault(key, alone)
                if others is not alone and others:
                    known[key] = others + alone if len(others) < _CROWD else ()

    def candidates(self, page: Page) -> list[int]:
        """The numbers of the pages that share most of its rare phrases and words."""
        votes: dict[int, float] = {}
        keys = (*page.phrases[: 2 * self._depth], *_words(page))
        for worth, each in ((1, keys), (_WHOLE_NAME, _whole_names(page))):
            for numbers in filter(None, map(self._pages.get, each)):
                vote = worth / len(numbers)
                for number in numbers:
                    votes[number] = votes.get(number, 0) + vote
        best = nlargest(_CANDIDATES, votes, key=votes.__getitem__)
        return [number for number in best if votes[number] * 8 >= votes[best[0]]]


def _words(page: Page) -> Iterator[str]:
    """In one pool, as a path may be made from the title."""
    return iter(dict.fromkeys(page.title_words + page.path_words))


def _whole_names(page: Page) -> Iterator[Hashable]:
    return filter(None, dict.fromkeys((page.title_words, page.slug, page.path_words)))
