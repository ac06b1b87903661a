"""A new theme, which shows and hides a page's dates, tags and labels in words of its own."""

import re
from collections import Counter
from collections.abc import Sequence

from crawler.page.content.landmarks import Role
from crawler.publish.lastmod.phrases import is_offer, is_selling_out
from crawler.publish.lastmod.pieces import Piece
from crawler.publish.lastmod.tally import Tally, words_key
from crawler.publish.lastmod.versions import Versions

_BLOCKS = 6
_FEW_PAGES = 3
_SENTENCE = 30  # characters
_CUT_SHORT = re.compile(r"(?:…|\.\.\.)]?$")  # an excerpt, whose length is the theme's choice


class Redesign:
    """Which pages of a batch got a new theme, and which of their changes are edits even so."""

    def __init__(self, pages: Sequence[Versions], tally: Tally) -> None:
        self._tally = tally
        one_offs = {page: self._count_one_offs(page) for page in pages}
        evident = sum(
            count >= (1 if page.has_new_markup else _BLOCKS) for page, count in one_offs.items()
        )
        self.pages = {
            page
            for page, count in one_offs.items()
            if tally.is_most(evident) or (count and evident >= tally.site.many)
        }
        self._is_retouched = tally.is_most(sum(count > 1 for count in one_offs.values()))
        self._new_pictures: Counter[int] = Counter()  # pages, by the path of the image
        for page in self.pages:
            self._new_pictures.update(
                {each.place.path for each in page.every_piece() if each.is_image}
            )

    def is_layout_change(self, piece: Piece) -> bool:
        """Whether a few pages, as of one layout, got or lost a block while most got new words."""
        if not (self._is_retouched and piece.is_whole):
            return False
        is_plain = not (piece.is_title or piece.is_number or is_offer(piece))
        return is_plain and self._tally[words_key(piece.gained or piece.lost)] >= _FEW_PAGES

    def is_edit(self, page: Versions, piece: Piece) -> bool:
        if is_selling_out(piece) or piece.is_title or piece.is_number:
            return True
        sides, site = [text for text in (piece.lost, piece.gained) if text], self._tally.site
        if any(map(self._tally.is_shared, sides)):
            return False
        if piece.is_image:  # thumbnails in another size may all have other addresses
            return len(sides) == 2 and self._new_pictures[piece.place.path] < site.many
        if _CUT_SHORT.search(piece.old_block) or _CUT_SHORT.search(piece.new_block):
            return False
        old, new, gained = (
            len(text.replace(page.name, ""))
            for text in (piece.old_block, piece.new_block, piece.gained)
        )
        is_borrowed = site.counts[piece.new_block] > 1
        return min(old, new) >= _SENTENCE or (gained >= _SENTENCE and not is_borrowed)

    def _count_one_offs(self, page: Versions) -> int:
        """The wordings that came to many pages at once or left them, and none the other way.

        A list's entries are none, nor are the latest posts: they stand on their own pages too.
        """
        tally, found = self._tally, set()
        for piece in (*page.pieces, *page.boilerplate):
            if piece.lost and not tally.site.counts[piece.lost]:
                found.add(words_key(piece.lost))
            if piece.gained and not piece.place.role & Role.LINK:
                found.add(words_key(piece.gained))
        return sum(
            tally.is_many(key) and not (tally[f"+{key}"] and tally[f"-{key}"]) for key in found
        )
