"""Telling the template's changes from edits, by what many pages gained or lost together.

Each change has keys: for its words, for the label of its number, and for its place. A key that
many pages share in one run is the template's, and is remembered as such.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence

from xxhash import xxh3_64_intdigest

from crawler.page.content.landmarks import Role
from crawler.publish.lastmod import phrases
from crawler.publish.lastmod.blocks import TITLE_PATH
from crawler.publish.lastmod.pieces import Piece, blanked
from crawler.publish.lastmod.site import SiteSample
from crawler.publish.lastmod.versions import Versions

_LABEL = 80  # characters
_STATUS = 40
_FEWEST_IN_A_POOL = 3
_FEWEST_FOR_MOST = 10
_REWRITTEN_SHARE = 0.4
_WORD = re.compile(r"[^\W\d]+")


class Template:
    """The evidence of one batch of changed pages.

    `known` holds the keys of earlier runs, and `learnt` gathers those of this one. `peers` is how
    many of the site's pages the batch stands for, changed or not.
    """

    def __init__(
        self, pages: Sequence[Versions], site: SiteSample, peers: float, known: Container[int]
    ) -> None:
        self.learnt: set[int] = set()
        self._site, self._peers, self._known = site, peers, known
        self._counts: Counter[str] = Counter()
        for page in pages:
            self._counts.update({key for piece in page.every_piece() for key in _keys(piece)})
        self._lively: set[str] = set()
        self._find_lively_places(pages)

    def is_most(self, count: int) -> bool:
        return count >= self._site.many and count > self._peers / 2

    def is_shared(self, words: str) -> bool:
        """Whether these words are no page's own."""
        return self._site.is_common(words) or self._is_many(_words_key(words))

    def is_one_off(self, block: str) -> bool:
        """Whether the block came to many pages at once or left them, and none the other way."""
        key = _words_key(block)
        is_one_way = not (self._counts[f"+{key}"] and self._counts[f"-{key}"])
        return is_one_way and self._is_many(key)

    def explain(self, piece: Piece) -> str | None:
        """The key under which the change is the template's. None if it is the page's own."""
        place = _place_key(piece)
        if phrases.is_price(piece) or phrases.is_selling_out(piece):
            is_notice = len(piece.new_block) > _STATUS // 2 and self._is_many(_swap_key(piece))
            return place if is_notice or self.is_most(self._counts[_value_key(piece)]) else None
        if phrases.is_clock(piece):
            return place
        if piece.is_number:
            key = next(filter(self._recall, _number_keys(piece)), None)
        else:
            key = self._by_words(piece)
        is_lively = _fills_place(piece) and (place in self._lively or self._recall(place))
        return place if is_lively else key

    def is_unique(self, piece: Piece) -> bool:
        """Whether no other page changed in the same words."""
        key = _swap_key(piece) if piece.is_number else _words_key(piece.gained or piece.lost)
        return self._counts[key] == 1

    def _by_words(self, piece: Piece) -> str | None:
        sides = [(sign, text) for sign, text in (("-", piece.lost), ("+", piece.gained)) if text]
        keys = [(f"{sign}{_words_key(text)}", _words_key(text)) for sign, text in sides]
        is_status = self._is_status(piece)
        if not all(
            _hash(signed) in self._known or (self._is_many(key) and not is_status)
            for signed, key in keys
        ):
            return None
        # What came by itself may go by itself. A label that was renamed is still a label.
        both_ways = (f"{sign}{keys[0][1]}" for sign in "+-") if len(keys) == 1 else ()
        self.learnt.update(map(_hash, (*(signed for signed, _ in keys), *both_ways)))
        return keys[-1][1]

    def _is_status(self, piece: Piece) -> bool:
        """Whether a label such as "In stock" changed here, while it stayed on most of its pages."""
        blocks = piece.old_block, piece.new_block
        if not all(blocks) or max(map(len, blocks)) > _STATUS or piece.is_image:
            return False
        return any(self._site.pages_with(b) > 3 * self._counts[f"={b}"] for b in blocks)

    def _find_lively_places(self, pages: Sequence[Versions]) -> None:
        """Those whose text is drawn from a pool, or is new on most pages at once."""
        pools: defaultdict[str, list[str]] = defaultdict(list)
        minor: defaultdict[str, list[str]] = defaultdict(list)
        for page in pages:
            own = [each for each in page.every_piece() if _fills_place(each)]
            own = [p for p in own if not phrases.is_price(p) and not phrases.is_selling_out(p)]
            for place, piece in {_place_key(piece): piece for piece in own}.items():
                if self._is_drawn(piece):
                    pools[place].append(piece.new_block)
            rewritten = sum(len(p.gained) for p in own if not p.is_image and not self._is_drawn(p))
            if rewritten < _REWRITTEN_SHARE * (rewritten + page.kept_size) or not rewritten:
                for place, text in {_place_key(p): p.new_block for p in own if p.gained}.items():
                    minor[place].append(text)
        for place, texts in pools.items():
            if len(texts) >= self._site.many and len(set(texts)) >= _FEWEST_IN_A_POOL:
                self._lively.add(place)
                self.learnt.add(_hash(place))
        for place, texts in minor.items():
            if self.is_most(len(texts)) and len(set(texts)) >= _FEWEST_FOR_MOST:
                self._lively.add(place)
                # Once may be a mass edit, after which single edits must count again.
                self.learnt.add(_hash(place if _hash(f"?{place}") in self._known else f"?{place}"))

    def _is_drawn(self, piece: Piece) -> bool:
        if piece.is_number:
            return any(map(self._is_many, _number_keys(piece)))
        if self._is_status(piece) or not piece.gained:
            return False
        if piece.place.role & Role.LINK and not piece.is_image:
            return True
        return any(self._counts[_words_key(text)] > 1 for text in (piece.lost, piece.gained))

    def _is_many(self, key: str) -> bool:
        return self._counts[key] >= self._site.many

    def _recall(self, key: str) -> bool:
        if is_known := self._is_many(key) or _hash(key) in self._known:
            self.learnt.add(_hash(key))
        return is_known


def _keys(piece: Piece) -> Iterator[str]:
    yield from (
        f"={block}" for block in (piece.old_block, piece.new_block) if len(block) <= _STATUS
    )
    if phrases.is_price(piece) or phrases.is_selling_out(piece):
        yield from (_value_key(piece), _swap_key(piece))
    elif piece.is_number:
        yield from (_swap_key(piece), *_number_keys(piece))
    if not piece.is_number:
        for sign, text in (("-", piece.lost), ("+", piece.gained)):
            if text:
                key = _words_key(text)
                yield from (key, sign + key)


def _fills_place(piece: Piece) -> bool:
    """An edit inside a long text says nothing of its place, nor the place of it."""
    is_label = max(len(piece.old_block), len(piece.new_block)) <= _LABEL
    return piece.place.path not in (0, TITLE_PATH) and (piece.is_whole or is_label)


def _words_key(words: str) -> str:
    return f"words {blanked(words)}"


def _place_key(piece: Piece) -> str:
    return f"place {piece.place.path} {piece.place.rank}"


def _value_key(piece: Piece) -> str:
    return f"value {piece.place.path}"


def _swap_key(piece: Piece) -> str:
    return f"swap {piece.old_block} {piece.new_block}"


def _number_keys(piece: Piece) -> Iterator[str]:
    """A number is known by the word before it or after it, or by its place if it stands alone."""
    yield from (f"after {piece.place.path} {word}" for word in _WORD.findall(piece.left)[-1:])
    yield from (f"before {piece.place.path} {word}" for word in _WORD.findall(piece.right)[:1])
    if piece.is_whole:
        yield f"number at {_place_key(piece)}"


def _hash(key: str) -> int:
    return xxh3_64_intdigest(key.encode(errors="replace")) >> 1
