"""Whether two addresses show the same content, apart from what changes with each request."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple
from urllib.parse import unquote, unquote_plus

from xxhash import xxh3_64_intdigest

from crawler.page.content.text import BREAK, IMAGE, PageText
from crawler.page.images import image_identity

_LABEL = 80  # characters; a longer block is no link in a widget
_WIDGET = 60  # blocks
_DIGITS = re.compile(r"\d+(?:[ ,.:]\d+)*")
_UNSTEADY = b"0123456789abcdefABCDEF/"
_TOKEN = re.compile(r"\b(?=[a-z_-]*\d)(?=[\d_-]*[a-z])[a-z\d_-]{16,}")
_COUNTS = (
    r"views?|viewed|visit(?:s|ors?)|hits|online|queries|zobrazen\w+|zhlédnut\w+|návštěv\w*|aufrufe"
    r"|besucher|wyświetle\w+|просмотр\w*|посетител\w+|перегляд\w*|онлайн|(?:generated|rendered"
    r"|served|vygenerov\w+|сгенериров\w+)(?: \w+)?|server time|time now"
)
_COUNTER = re.compile(rf"\b(?:{_COUNTS})\b\W{{0,3}}#|# ?(?:\w+ )?(?:{_COUNTS})\b")
_NAMED_TOKEN = re.compile(
    r"\b((?:request|trace|ray|session|csrf|token|nonce)(?:[ _-]?(?:id|token))?[ :#=]+)"
    r"(?=[\w.-]*\d|[a-f]{6})[\w.-]{4,}"
)
_CLOCK = re.compile(r"\d:\d\d:\d\d")
_PRICE = re.compile(r"[$€£₽₴]|\b(?:kč|czk|eur|usd|zł|руб|грн|price|cena|цена)\b")


def blocks_of(text: PageText) -> list[str]:
    """In lower case, but for images, which lose their build marks."""
    blocks = (
        IMAGE + image_identity(block.strip(IMAGE))
        if block[:1] == IMAGE
        else " ".join(block.lower().split())
        for block in text.body.split(BREAK)
    )
    return list(filter(None, blocks))


def likeness_of(url: str, text: PageText) -> int:
    """A quick hash that is blind to the title, echoes of the address, figures and hex ids."""
    body, target = text.body, url[url.index("/", 8) :]
    if target != "/":
        for echo in (url, unquote(url), target, unquote(target), target.partition("?")[0]):
            body = body.replace(echo, "")
    parts = body.encode(errors="replace").split(IMAGE.encode())
    parts[::2] = [words.translate(None, _UNSTEADY) for words in parts[::2]]
    return xxh3_64_intdigest(b"".join(parts)) >> 1


def _form(block: str) -> str:
    return block if block[0] == IMAGE else _DIGITS.sub("#", _TOKEN.sub("#", block))


class Boilerplate:
    """What a sample of the site's pages, one for each `twin_key`, has in common."""

    def __init__(self, pages: Iterable[tuple[str, Sequence[str]]]) -> None:
        """The first of `pages` is the start page."""
        self._pages = {key: set(blocks) for key, blocks in pages}
        self._blocks = Counter(block for blocks in self._pages.values() for block in blocks)
        forms = [set(map(_form, blocks)) for blocks in self._pages.values()]
        self._most = max(2, len(forms) / 2)
        counts = Counter(form for each in forms for form in each)
        self._everywhere = {f for f in (forms[0] if forms else ()) if counts[f] >= self._most}

    def holds(self, block: str) -> bool:
        return self._blocks[block] >= self._most

    def is_elsewhere(self, block: str, key: str) -> bool:
        return self._blocks[block] > (block in self._pages.get(key, ()))

    def own(self, blocks: Iterable[str]) -> list[str]:
        return [b for b in blocks if not self.holds(b) and _form(b) not in self._everywhere]

    def counts_by_itself(self, block: str, label: str) -> bool:
        """Whether the figures in a block, which follows `label`, are a counter or a clock."""
        form = _form(block)
        if _PRICE.search(form):
            return False
        if form in self._everywhere and (sum(map(str.isalpha, form)) > 3 or _CLOCK.search(block)):
            return True
        worded = form if any(map(str.isalpha, form)) else f"{label[-30:]} {form}"
        return len(form) <= _LABEL and _COUNTER.search(worded) is not None


class Wording(NamedTuple):
    """A page's text, without echoes of its address, tokens and counters."""

    title: str
    offer: str
    blocks: tuple[str, ...]


def wording_of(url: str, text: PageText, site: Boilerplate) -> Wording:
    echo, steady, label = _echoes(url), [], ""
    for written in blocks_of(text):
        block = written
        if block[0] != IMAGE:
            block = echo.sub("\2", block) if "/" in block or "%" in block else block
            if _DIGITS.search(block):
                block = _NAMED_TOKEN.sub(r"\1#", block)
                block = _form(block) if site.counts_by_itself(block, label) else block
        if block != "\2":
            steady.append(block)
        label = written
    return Wording(text.title, text.offer, tuple(steady))


def _echoes(url: str) -> re.Pattern[str]:
    """The address, and any that its query holds. A bare value may name what the page is about."""
    target = url[url.index("/", 8) :]
    path, _, query = target.partition("?")
    values = (pair.partition("=")[2] for pair in query.split("&"))
    echoes = {url, target, path, *(v for v in values if "/" in unquote(v))}
    echoes = {each.lower() for echo in echoes for each in (echo, unquote(echo), unquote_plus(echo))}
    either = "|".join(map(re.escape, sorted(echoes, key=len, reverse=True)))
    return re.compile(rf"(?<![\w/])(?:{either})(?![\w/])")


def differ_in_widgets(
    first: Wording, second: Wording, site: Boilerplate, key: str, *, is_respelling: bool
) -> bool:
    """Whether all that sets two pages apart is a box that shows something else each time.

    The pages must share more text of their own than the box holds, and the box must follow that
    text or show what other pages show. Where the queries differ it must follow that text under a
    heading of the template, or it could be a product's name or a list's real entries.
    """
    a, b = first.blocks, second.blocks
    if first[:2] != second[:2] or len(set(a) ^ set(b)) > 2 * _WIDGET or len(a) > 2_000:
        return False
    shared = changed = 0
    for kind, start, end, other_start, other_end in SequenceMatcher(None, a, b).get_opcodes():
        if kind == "equal":
            shared += _size(site.own(a[start:end]))
            continue
        sides = a[start:end], b[other_start:other_end]
        is_box = shared and site.holds(a[start - 1]) and all(map(_are_labels, sides))
        if not (is_respelling or is_box):
            return False
        if {*map(_form, sides[0])} == {*map(_form, sides[1])} and {*sides[0]} != {*sides[1]}:
            return False  # a figure
        for side in sides:
            new = [x for x in side if not ((x in a and x in b) or site.is_elsewhere(x, key))]
            if new and not (shared and _are_labels(side)):
                return False
        changed += max(map(_size, sides))
    return shared > changed


def _are_labels(blocks: Sequence[str]) -> bool:
    labels = [block for block in blocks if block[0] != IMAGE]
    return len(labels) > 1 and all(len(x) <= _LABEL and x[-1] not in ".!?" for x in labels)


def _size(blocks: Iterable[str]) -> int:
    return sum(len(block) for block in blocks if block[0] != IMAGE)
