"""Telling the template's changes from edits, by what many pages gained or lost together."""

from collections import defaultdict
from collections.abc import Container, Sequence

from xxhash import xxh3_64_intdigest

from crawler.page.content.landmarks import Role
from crawler.publish.lastmod import phrases
from crawler.publish.lastmod.pieces import Piece
from crawler.publish.lastmod.tally import (
    STATUS,
    WORD,
    Tally,
    number_keys,
    place_key,
    signed_keys,
    swap_key,
    value_key,
)
from crawler.publish.lastmod.versions import Versions

_LABEL = 80  # characters
_FEWEST_IN_A_POOL = 3
_FEWEST_FOR_MOST = 10
_REWRITTEN_SHARE = 0.4


class Template:
    """What one batch of changed pages, and earlier runs, show to be the template's.

    A key that many pages share in one run is the template's, and is remembered as such: `known`
    holds the keys of earlier runs, and `learnt` gathers those of this one. A redesign changes
    every place once, so the pages that had one say nothing of what a place does by itself.
    """

    def __init__(
        self,
        pages: Sequence[Versions],
        tally: Tally,
        known: Container[int],
        redesigned: Container[Versions],
    ) -> None:
        self.learnt: set[int] = set()
        self._tally, self._known = tally, known
        self._site_name = self._find_site_name(pages)
        self._lively: set[str] = set()
        self._find_lively_places([page for page in pages if page not in redesigned])

    def explain(self, piece: Piece) -> str | None:
        """The key under which the change is the template's. None if it is the page's own."""
        tally, place = self._tally, place_key(piece)
        if phrases.is_offer(piece):
            is_notice = len(piece.new_block) > STATUS // 2 and self._is_many(swap_key(piece), piece)
            return place if is_notice or tally.is_most(tally[value_key(piece)]) else None
        if phrases.is_clock(piece) or self._is_renaming(piece) or tally.was_link(piece):
            return place
        if piece.is_number:
            key = next((key for key in number_keys(piece) if self._recall(key, piece)), None)
        else:
            key = self._by_words(piece)
        is_lively = _fills_place(piece) and (place in self._lively or self._recall(place, piece))
        return place if is_lively else key

    def _by_words(self, piece: Piece) -> str | None:
        keys, is_status = signed_keys(piece), self._tally.is_status(piece)
        if not all(
            _hash(sign + key) in self._known or (self._is_many(key, piece) and not is_status)
            for sign, key in keys
        ):
            return None
        # What came by itself may go by itself. A label that was renamed is still a label.
        signed = [(sign, keys[0][1]) for sign in "+-"] if len(keys) == 1 else keys
        self.learnt.update(_hash(sign + key) for sign, key in signed)
        return keys[-1][1]

    def _find_site_name(self, pages: Sequence[Versions]) -> set[str]:
        """If many titles changed alike: the words of the old and the new name, and tagline."""
        words, is_renamed = set(), False
        for piece in (piece for page in pages for piece in page.every_piece()):
            spread = min(self._tally[key] for _, key in signed_keys(piece))
            if spread >= self._tally.site.many if piece.is_title else self._tally.is_most(spread):
                is_renamed = is_renamed or piece.is_title
                words.update(WORD.findall(f"{piece.lost} {piece.gained}"))
        return words if is_renamed else set()

    def _is_renaming(self, piece: Piece) -> bool:
        """The home page's title has the site's name in another form than the others."""
        if not (piece.is_title and self._site_name) or piece.is_number:
            return False
        return set(WORD.findall(piece.lost)) ^ set(WORD.findall(piece.gained)) <= self._site_name

    def _find_lively_places(self, pages: Sequence[Versions]) -> None:
        """Those whose text is drawn from a pool, or is new on most pages, or on the same again."""
        pools: defaultdict[str, list[str]] = defaultdict(list)
        minor: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
        for page in pages:
            own = [p for p in page.every_piece() if _fills_place(p) and not phrases.is_offer(p)]
            for place, piece in {place_key(piece): piece for piece in own}.items():
                if self._is_drawn(piece):
                    pools[place].append(piece.new_block)
            rewritten = sum(len(p.gained) for p in own if not p.is_image and not self._is_drawn(p))
            if rewritten < _REWRITTEN_SHARE * (rewritten + page.kept_size) or not rewritten:
                for place, text in {place_key(p): p.new_block for p in own if p.gained}.items():
                    minor[place].append((page.name, text))
        many = self._tally.site.many
        for place, texts in pools.items():
            if len(texts) >= many and len(set(texts)) >= _FEWEST_IN_A_POOL:
                self._lively.add(place)
                self.learnt.add(_hash(place))
        for place, changes in minor.items():
            distinct = len({text for _, text in changes})
            if self._tally.is_most(len(changes)) and distinct >= _FEWEST_FOR_MOST:
                self._lively.add(place)
                # Once may be a mass edit, after which single edits must count again.
                self.learnt.add(_hash(place if _hash(f"?{place}") in self._known else f"?{place}"))
            elif len(changes) >= many and distinct > 1 and place not in self._lively:
                # An editor works through a section; only a template comes back to the same pages.
                visits = {_hash(f"{place} on {name}") for name, _ in changes}
                self.learnt |= visits
                if sum(visit in self._known for visit in visits) >= max(many, len(visits) / 2):
                    self._lively.add(place)

    def _is_drawn(self, piece: Piece) -> bool:
        tally = self._tally
        if piece.is_number:
            return any(self._is_many(key, piece) for key in number_keys(piece))
        if tally.is_status(piece) or not piece.gained:
            return False
        if piece.place.role & Role.LINK and not piece.is_image:
            return True
        # One edit that shows at several addresses is the same swap at each.
        alike = tally[swap_key(piece)] if piece.lost else 1
        return any(tally[key] > alike and not tally.is_quoted(key) for _, key in signed_keys(piece))

    def _is_many(self, key: str, piece: Piece) -> bool:
        is_lone_link = piece.place.role & Role.LINK and not piece.place.list_number
        return self._tally.is_many(key) and (bool(is_lone_link) or not self._tally.is_quoted(key))

    def _recall(self, key: str, piece: Piece) -> bool:
        if is_known := self._is_many(key, piece) or _hash(key) in self._known:
            self.learnt.add(_hash(key))
        return is_known


def _fills_place(piece: Piece) -> bool:
    """An edit inside a long text says nothing of its place, nor the place of it."""
    is_label = max(len(piece.old_block), len(piece.new_block)) <= _LABEL
    return bool(piece.place.path) and not piece.is_title and (piece.is_whole or is_label)


def _hash(key: str) -> int:
    return xxh3_64_intdigest(key.encode(errors="replace")) >> 1
