"""Whether each page whose text differs was edited. What is ambiguous is no edit."""

from collections.abc import Container, Sequence

from crawler.page.content.text import IMAGE
from crawler.publish.lastmod.blocks import size_of
from crawler.publish.lastmod.judgement import Judgement, TemplateChanges
from crawler.publish.lastmod.link_lists import LinkLists
from crawler.publish.lastmod.pieces import Piece
from crawler.publish.lastmod.redesign import Redesign
from crawler.publish.lastmod.site import SiteSample
from crawler.publish.lastmod.tally import Tally
from crawler.publish.lastmod.template import Template
from crawler.publish.lastmod.versions import Versions

_REMAINDER = 0.2  # of a page's own text; with less, it has collapsed
_SHOWN_PIECES, _SHOWN_LENGTH = 3, 160


class Editions:
    """Judges one batch of changed pages, each against the others and against the site."""

    def __init__(
        self, pages: Sequence[Versions], site: SiteSample, peers: float, known: Container[int]
    ) -> None:
        self._pages, self._site = pages, site
        self._tally = Tally(pages, site, peers)
        self._redesign = Redesign(pages, self._tally)
        self._template = Template(pages, self._tally, known, self._redesign.pages)
        self._lists = LinkLists(pages, self._tally, self._template)

    def judge(self, changes: TemplateChanges) -> list[Judgement]:
        collapsed = [self._has_collapsed(page) for page in self._pages]
        is_outage = sum(collapsed) >= self._site.many
        # Error pages that were the first thing seen have no earlier text to fall back on.
        filled = {
            p for p in self._pages if p.has_kept_nothing and p.old_size < _REMAINDER * p.new_size
        }
        found: list[list[Piece] | None] = []
        for page, has_collapsed in zip(self._pages, collapsed, strict=True):
            is_bare = page.has_kept_nothing and 2 * page.new_size < page.old_size
            if is_bare or (has_collapsed and (is_outage or self._says_nothing_own(page))):
                found.append(None)
            elif page in filled and len(filled) >= self._site.many:
                found.append([])
            else:
                found.append(self._edits(page, changes))
        changes.learnt |= self._template.learnt

        # A part that fails to load leaves most pages with less, and none with anything new.
        reduced = [bool(edits and not any(piece.gained for piece in edits)) for edits in found]
        is_part_down = self._tally.is_most(sum(reduced))
        return [
            Judgement(is_error_page=True)
            if edits is None or (is_reduced and is_part_down)
            else Judgement(bool(edits or page.offers), _words(edits) or _offer_words(page))
            for page, edits, is_reduced in zip(self._pages, found, reduced, strict=True)
        ]

    def _edits(self, page: Versions, changes: TemplateChanges) -> list[Piece]:
        edits, noise = [], {f"part {piece.place.path}": piece for piece in page.boilerplate}
        for piece in page.pieces:
            is_chosen = page.is_selected and not piece.is_title
            if not is_chosen and (key := self._template.explain(piece)):
                noise[key] = piece
            elif is_chosen or not self._redesign.is_layout_change(piece):
                edits.append(piece)
        is_redesigned = not page.is_selected and page in self._redesign.pages
        for changed in page.lists.values():
            if not is_redesigned and (own := self._lists.edits(changed)):
                edits += own
            else:
                noise[f"list {changed.path}"] = changed.pieces[0]
        changes.add_page({key: _shown(p.new_block or p.old_block) for key, p in noise.items()})
        return [each for each in edits if not is_redesigned or self._redesign.is_edit(page, each)]

    def _has_collapsed(self, page: Versions) -> bool:
        lost, gained = self._own_sizes(page)
        return page.kept_size + gained < _REMAINDER * (page.kept_size + lost)

    def _says_nothing_own(self, page: Versions) -> bool:
        is_retitled = any(piece.is_title for piece in page.pieces)
        return is_retitled and not self._own_sizes(page)[1]

    def _own_sizes(self, page: Versions) -> list[int]:
        """Of the blocks that it lost, and of those that it gained."""
        shared, pieces = self._tally.is_shared, list(page.every_piece())
        return [
            sum(map(size_of, {p.old_block for p in pieces if not (p.is_whole and shared(p.lost))})),
            sum(
                map(size_of, {p.new_block for p in pieces if not (p.is_whole and shared(p.gained))})
            ),
        ]


def _words(edits: list[Piece]) -> tuple[tuple[str, str], ...]:
    """A number is shown with its block, as alone it would say little."""
    pairs = (
        (piece.old_block, piece.new_block)
        if len(piece.new_block) <= _SHOWN_LENGTH // 2
        else (piece.lost, piece.gained)
        for piece in edits
    )
    distinct = list(dict.fromkeys(pairs))[:_SHOWN_PIECES]
    return tuple((_shown(lost), _shown(gained)) for lost, gained in distinct)


def _offer_words(page: Versions) -> tuple[tuple[str, str], ...]:
    return ((_shown(page.offers[0]), _shown(page.offers[1])),) if page.offers else ()


def _shown(text: str) -> str:
    text = text.replace(IMAGE, "image ")
    return text if len(text) <= _SHOWN_LENGTH else f"{text[: _SHOWN_LENGTH - 1]}…"
