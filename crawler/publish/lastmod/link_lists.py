"""Telling a list's new entries from links that rotate beside a page's own text."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from crawler.page.content.landmarks import Role
from crawler.publish.lastmod.pieces import Piece
from crawler.publish.lastmod.tally import Tally
from crawler.publish.lastmod.template import Template
from crawler.publish.lastmod.versions import LinkList, Versions

_LONG_LIST = 10  # links; suggestions are seldom as many


class _Turnover(NamedTuple):
    pieces: list[Piece]  # of its links
    lost: int  # blocks
    kept: int

    @property
    def is_replaced(self) -> bool:
        return self.lost >= max(1, self.kept)


class LinkLists:
    """The evidence on the lists of one batch of changed pages."""

    def __init__(self, pages: Sequence[Versions], tally: Tally, template: Template) -> None:
        self._many, self._tally, self._template = tally.site.many, tally, template
        self._counts: Counter[tuple[object, ...]] = Counter()
        for page in pages:
            keys: set[tuple[object, ...]] = set()
            for changed in page.lists.values():
                turnover, path = self._turnover(changed), changed.path
                if turnover.pieces:
                    keys.add(("changed", path))
                    # A listing may have several addresses, as when a filter keeps all of it.
                    keys |= set() if changed.is_listing else {("same", path, *changed.blocks)}
                    keys |= {("link", path, each.gained or each.lost) for each in turnover.pieces}
                    keys |= set() if turnover.is_replaced else {("extended", path)}
                    keys |= set() if changed.is_main else {("beside", path, turnover.is_replaced)}
            self._counts.update(keys)

    def edits(self, changed: LinkList) -> list[Piece]:
        """The changes in a list that are the page's own."""
        turnover = self._turnover(changed)
        if turnover.pieces:
            return turnover.pieces if self._is_own(changed, turnover) else []
        pictures = [piece for piece in changed.pieces if piece.is_image]
        is_one_picture = changed.is_main and len(pictures) == 1
        if is_one_picture and self._tally.is_new_thumbnail(pictures[0]):
            return pictures
        # A card beside the text only repeats what changed on the page that it leads to.
        return [
            piece
            for piece in changed.pieces
            if not self._template.explain(piece)
            and (changed.is_main or (self._tally.is_unique(piece) and not piece.is_image))
        ]

    def _is_own(self, changed: LinkList, turnover: _Turnover) -> bool:
        counts, path, is_most = self._counts, changed.path, self._tally.is_most
        spread = min(counts["link", path, each.gained or each.lost] for each in turnover.pieces)
        if counts[("same", path, *changed.blocks)] >= self._many or is_most(spread):
            return False  # a menu, or the latest posts
        is_everywhere = is_most(counts["changed" if turnover.is_replaced else "extended", path])
        is_widget = is_everywhere or counts["beside", path, turnover.is_replaced] >= self._many
        if turnover.is_replaced:
            return changed.is_main and not is_widget
        if changed.is_main:
            return True
        if max(changed.links.values()) >= _LONG_LIST:
            return not is_everywhere and spread < self._many
        return not is_widget and not turnover.lost

    def _turnover(self, changed: LinkList) -> _Turnover:
        """Without pieces if no entry came or went: a count that ticks or a new picture is none."""
        pieces = [each for each in changed.pieces if each.place.role & Role.LINK or not each.gained]
        only_pictures = all(each.is_image and each.lost and each.gained for each in changed.pieces)
        if only_pictures or all(
            each.is_number and not each.is_whole and self._template.explain(each) for each in pieces
        ):
            pieces = []
        lost = {piece.old_block for piece in changed.pieces} - {""}
        kept = set(changed.blocks).difference(piece.new_block for piece in changed.pieces)
        return _Turnover(pieces, len(lost), len(kept))
