"""Whether a page says anything that the pages before it did not."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from urllib.parse import unquote

from crawler.page.content.text import BREAK, IMAGE, unpack_text
from crawler.page.prices import CURRENCY

_MOST_REMEMBERED = 400_000
_READ = 2_000  # characters of a block
# A template that fills in a few known words makes up one new pair, or a few new runs of four.
_NEW_PAIRS, _NEW_RUNS = 2, 12
_CODES = re.compile(r"[a-z]*\d[\da-z]*")  # numbers, and ids such as a request's
_WORDS = re.compile(r"[^\W\d_]+").findall
_ACCENTS = re.compile(r"[\u0300-\u036f]")
_AMOUNT = re.compile(
    rf"{CURRENCY} ?(\d[\d,.]*)|(?<![\d,.])(\d[\d,.]{{0,12}}(?:\s\d{{3}}){{0,3}})\s?"
    rf"(?:,[-–]|{CURRENCY}|(?:m2|м2|km|км|kg|кг)\b)"
)
_CACHE_BUSTER = re.compile(r"\?.*(?:\d{9}|[\da-f]{16}|%2f).*", re.IGNORECASE)
_FIRST_UNSPACED = "\u2e80"  # Chinese and Japanese have no spaces between words


class Novelty:
    """Remembers wording. Whatever draws on a fixed stock of words, such as dates, runs out."""

    def __init__(self) -> None:
        self._blocks: set[int] = set()
        self._phrases: set[int] = set()

    def is_new(self, blocks: Sequence[str], urls: Iterable[str], scope: str = "") -> bool:
        """Digits and the words of `urls` do not count. Each `scope` has a memory of its own."""
        for memory in (self._blocks, self._phrases):
            if len(memory) > _MOST_REMEMBERED:
                memory.clear()
        salt, seen = hash(scope), self._blocks
        unseen = [block for block in blocks if hash(block) ^ salt not in seen]
        if not unseen:
            return False
        seen.update([hash(block) ^ salt for block in unseen])
        echoes = echoes_of(urls)
        # A long block settles it sooner. Short ones must all be learnt, or months stay new.
        unseen.sort(key=len, reverse=True)
        is_new = False
        for block in unseen:
            is_new |= self._learn(block, echoes, salt)
            if is_new and len(unseen) > _NEW_RUNS:
                break
        return is_new

    def _learn(self, block: str, echoes: frozenset[str], salt: int) -> bool:
        words = own_words(block, echoes)
        if self._count_new(words, salt) > 0:
            self._count_new(pairwise(words), salt)
            return True
        runs = zip(words, words[1:], words[2:], words[3:], strict=False)
        pairs = self._count_new(pairwise(words), salt)
        return pairs >= _NEW_PAIRS or self._count_new(runs, salt) >= _NEW_RUNS

    def _count_new(self, phrases: Iterable[object], salt: int) -> int:
        before = len(self._phrases)
        self._phrases.update([hash(phrase) ^ salt for phrase in phrases])
        return len(self._phrases) - before


def blocks_of(packed: bytes | None) -> list[str]:
    if not packed:
        return []
    text = unpack_text(packed)
    return [text.title, *text.body.split(BREAK), *([IMAGE + text.offer] if text.offer else ())]


def echoes_of(urls: Iterable[str]) -> frozenset[str]:
    joined = _folded(unquote(" ".join(url[url.find("/", 8) :] for url in urls)))
    return frozenset((*_WORDS(joined), *_CODES.findall(joined)))


def own_words(block: str, echoes: frozenset[str]) -> list[str]:
    """An image counts as a word, and so does a price or a size."""
    if block.startswith(IMAGE):
        return [_CACHE_BUSTER.sub("", block)]
    if len(block) > _READ:
        block = f"{block[: _READ // 2].rpartition(' ')[0]} {block[-_READ // 2 :].partition(' ')[2]}"
    text = _folded(block)
    words = _WORDS(without_codes := _CODES.sub(" ", text) if _has_digit(text) else text)
    if not text.isascii() and max(text) >= _FIRST_UNSPACED:
        for echo in _unspaced(echoes):
            without_codes = without_codes.replace(echo, " ")
        words = _WORDS(without_codes)
    amounts = _amounts(block.lower().replace("²", "2")) if _has_digit(text) else ()
    return [word for word in (*words, *amounts) if word not in echoes]


_has_digit = re.compile(r"\d").search


def _amounts(text: str) -> Iterator[str]:
    for before, after in _AMOUNT.findall(text[:300]):
        yield "".join(filter(str.isdigit, before or after))


@lru_cache(maxsize=4)
def _unspaced(echoes: frozenset[str]) -> list[str]:
    return [echo for echo in echoes if echo[0] >= _FIRST_UNSPACED]


def _folded(text: str) -> str:
    """As a slug would spell it."""
    text = text.lower()
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
