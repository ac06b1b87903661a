"""What one page's two versions say, before other pages are heard."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

from crawler.page.content.landmarks import Role
from crawler.page.content.text import PageText
from crawler.publish.lastmod.blocks import Blocks, is_image, size_of
from crawler.publish.lastmod.phrases import has_price
from crawler.publish.lastmod.pieces import Piece, pieces
from crawler.publish.lastmod.site import SiteSample

_CAPTION, _TITLE = 60, 300  # characters
_MOVED_SHARE = 0.25
_MOST_PIECES = 5_000  # by which one page is judged


@dataclass
class LinkList:
    """One list of links that has changed."""

    path: int
    blocks: list[str] = field(default_factory=list)
    links: Counter[bool] = field(default_factory=Counter)  # by whether they are images
    pieces: list[Piece] = field(default_factory=list)
    is_main: bool = False  # there is little else on the page

    @property
    def is_listing(self) -> bool:
        """Whether it is the page's matter, and more than the bare links that a menu has."""
        return self.is_main and len(self.blocks) > self.links[False]


class Versions:
    """The differences between a page's published text and its new one."""

    def __init__(self, old_text: PageText, new_text: PageText, site: SiteSample) -> None:
        old, new = Blocks(old_text), Blocks(new_text)
        self.is_selected = old_text.is_selected and new_text.is_selected
        offers = old_text.offer, new_text.offer
        self.offers = offers if all(offers) and offers[0] != offers[1] else None
        self.old_size, self.new_size = (sum(map(size_of, each.texts)) for each in (old, new))
        shared = set(old.texts).intersection(new.texts) - {""}
        self.name = _name(new)
        self.has_new_markup = _has_new_markup(old, new)
        self.has_kept_nothing = not shared
        self.kept_size = sum(size_of(text) for text in shared if not site.is_common(text))
        self.boilerplate: list[Piece] = []
        self.pieces: list[Piece] = []
        self.lists: dict[int, LinkList] = {}

        ignored = int(site.ignored_roles)
        for piece in islice(pieces(old, new), _MOST_PIECES):
            number = piece.place.list_number
            if piece.place.role & ignored:
                self.boilerplate.append(piece)
            elif number and new_text.outline:
                path = new_text.outline.list_paths[number]
                self.lists.setdefault(number, LinkList(path)).pieces.append(piece)
            elif not _is_echo(piece, shared, site):
                self.pieces.append(piece)
        self._measure(new, site)

    def every_piece(self) -> Iterator[Piece]:
        listed = (changed.pieces for changed in self.lists.values())
        return chain(self.pieces, self.boilerplate, *listed)

    def _measure(self, new: Blocks, site: SiteSample) -> None:
        own, sells, ignored = 0, False, int(site.ignored_roles)
        if not self.lists or not new.places:
            return
        for text, place in zip(new.texts[1:], new.places[1:], strict=True):
            if changed := self.lists.get(place.list_number):
                changed.blocks.append(text)
                changed.links[is_image(text)] += bool(place.role & Role.LINK)
            elif not (place.list_number or place.role & ignored or site.is_common(text)):
                own += 0 if text in new.texts[0] else size_of(text)
                sells = sells or (len(text) <= _CAPTION and has_price(text))
        for changed in self.lists.values():
            # A page with a price of its own is about that product, however little it says.
            size = sum(map(size_of, changed.blocks))
            changed.is_main = not sells and (own <= _CAPTION or size > own)


def _name(page: Blocks) -> str:
    """The page's heading, as the longest block that its title repeats."""
    title = page.texts[0][:_TITLE]
    return max((text for text in page.texts[1:] if text in title), key=len, default=title)


def _has_new_markup(old: Blocks, new: Blocks) -> bool:
    """Whether many of the blocks that it kept stand in other elements, as far as is known."""
    if not (old.places and new.places):
        return False
    before, after = (
        {(text, place.path) for text, place in zip(each.texts, each.places or (), strict=True)}
        for each in (old, new)
    )
    kept = set(old.texts[1:]).intersection(new.texts)
    return len(kept - {text for text, _ in before & after}) > _MOVED_SHARE * len(kept)


def _is_echo(piece: Piece, kept: set[str], site: SiteSample) -> bool:
    """Whether the page only says once more, or once less, what it says anyway."""
    text = piece.lost or piece.gained
    is_one_sided = piece.is_whole and not (piece.lost and piece.gained)
    return is_one_sided and text in kept and not site.is_common(text)
