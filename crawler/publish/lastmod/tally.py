"""Counting on how many pages each change was made.

A change has keys: for its words, for the label of its number, and for its place.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from crawler.page.content.landmarks import Role
from crawler.publish.lastmod import phrases
from crawler.publish.lastmod.pieces import Piece, blanked
from crawler.publish.lastmod.site import SiteSample
from crawler.publish.lastmod.versions import Versions

STATUS = 40  # characters, at most, of a label such as "In stock"
WORD = re.compile(r"[^\W\d]+")


class Tally:
    """The changes of one batch of pages. `peers` is how many of the site's pages, changed or not,
    the batch stands for."""

    def __init__(self, pages: Sequence[Versions], site: SiteSample, peers: float) -> None:
        self.site, self._peers = site, peers
        self._names = {page.name for page in pages}
        self._pages: Counter[str] = Counter()
        self._authors: Counter[str] = Counter()  # those that changed it in their running text
        for page in pages:
            keys: set[str] = set()
            written: set[str] = set()
            for piece in page.every_piece():
                is_quote = piece.place.list_number or piece.place.role & Role.LINK
                (keys if is_quote else written).update(_keys(piece))
            self._pages.update(keys | written)
            self._authors.update(written)
        self._has_own_picture = any(
            _is_picture_swap(piece) and not piece.place.role and self._authors[key] < site.many
            for page in pages
            for piece in page.pieces
            for key in [swap_key(piece)]
        )

    def __getitem__(self, key: str) -> int:
        return self._pages[key]

    def is_many(self, key: str) -> bool:
        return self._pages[key] >= self.site.many

    def is_most(self, count: int) -> bool:
        return count >= self.site.many and count > self._peers / 2

    def is_quoted(self, key: str) -> bool:
        """Whether it is on many pages only because lists repeat the page that was edited."""
        is_spread = self.is_many(key) and not self.is_most(self[key])
        return is_spread and 0 < self._authors[key] < self.site.many

    def is_shared(self, words: str) -> bool:
        """Whether these words are no page's own."""
        key = words_key(words)
        return self.site.is_common(words) or (self.is_many(key) and not self.is_quoted(key))

    def is_unique(self, piece: Piece) -> bool:
        """Whether no other page changed in the same words."""
        key = swap_key(piece) if piece.is_number else words_key(piece.gained or piece.lost)
        return self[key] == 1

    def is_new_thumbnail(self, piece: Piece) -> bool:
        """Whether a link's picture was replaced for good, in a run in which a page's own was.

        It may stand on many lists, and at another address than the picture that it is made from.
        """
        if not (self._has_own_picture and _is_picture_swap(piece) and piece.place.role & Role.LINK):
            return False
        swaps = self[swap_key(piece)]
        is_alone = all(self[key] == swaps for _, key in signed_keys(piece))
        return is_alone and not self.is_most(swaps) and not self.site.counts[piece.lost]

    def was_link(self, piece: Piece) -> bool:
        """Whether words that left an unknown place name a page, as those of a link do."""
        return not (piece.place.path or piece.gained) and piece.old_block in self._names

    def is_status(self, piece: Piece) -> bool:
        """Whether a label such as "In stock" changed here, while it stayed on most of its pages."""
        blocks = piece.old_block, piece.new_block
        if not all(blocks) or max(map(len, blocks)) > STATUS or piece.is_image:
            return False
        return any(self.site.pages_with(block) > 3 * self[f"={block}"] for block in blocks)


def _is_picture_swap(piece: Piece) -> bool:
    return piece.is_image and bool(piece.lost and piece.gained)


def _keys(piece: Piece) -> Iterator[str]:
    yield from (f"={block}" for block in (piece.old_block, piece.new_block) if len(block) <= STATUS)
    yield swap_key(piece)
    if phrases.is_offer(piece):
        yield value_key(piece)
    elif piece.is_number:
        yield from number_keys(piece)
    if not piece.is_number:
        for sign, key in signed_keys(piece):
            yield from (key, sign + key)


def signed_keys(piece: Piece) -> list[tuple[str, str]]:
    """Of the words lost and gained. A title is compared with titles, as links repeat it."""
    kind = "title " * piece.is_title
    sides = ("-", piece.lost), ("+", piece.gained)
    return [(sign, kind + words_key(text)) for sign, text in sides if text]


def words_key(words: str) -> str:
    return f"words {blanked(words)}"


def place_key(piece: Piece) -> str:
    return (
        f"{'entry' if piece.place.list_number else 'place'} {piece.place.path} {piece.place.rank}"
    )


def value_key(piece: Piece) -> str:
    return f"value {piece.place.path}"


def swap_key(piece: Piece) -> str:
    return f"swap {hash(piece.old_block)} {hash(piece.new_block)}"


def number_keys(piece: Piece) -> Iterator[str]:
    """A number is known by the word before it or after it, or by its place if it stands alone."""
    yield from (f"after {piece.place.path} {word}" for word in WORD.findall(piece.left)[-1:])
    yield from (f"before {piece.place.path} {word}" for word in WORD.findall(piece.right)[:1])
    if piece.is_whole or not WORD.search(piece.new_block):
        yield f"number at {place_key(piece)}"
