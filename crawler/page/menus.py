"""Parsing a site's repeated menus once instead of on every page.

A `<nav>`, `<header>`, `<aside>` or `<footer>` that stands outside `<main>` cannot affect the
page's content; only its links matter. When the very same bytes come again, a marker link takes
their place, and the links that the parser found in them the first time take the marker's.
Whenever the parser does not confirm the cut, the page is parsed whole, so results never differ.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from crawler.page.markup import Markup, read_markup

_Search = Callable[[bytes, int, int], re.Match[bytes] | None]

_BEFORE_MAIN = re.compile(rb"<(header|nav|aside)[\s>]").search
_AFTER_MAIN = re.compile(rb"<(footer|nav|aside)[\s>]").search
_MIN_BYTES = 1_000
_MAX_CACHED_BYTES = 8 * 2**20
_WRAPPER = "sitecomb-menu"
_MARKER = f"{_WRAPPER}:"
_STAND_IN = f'<%s><{_WRAPPER}><a href="{_MARKER}%d"></a></{_WRAPPER}></%s>'.encode()
# What could mean something to the rest of the page, or make its order of links differ.
_NOT_JUST_LINKS = re.compile(
    rb"(?i)<(?:meta|link|base|area|i?frame|title|main|h1|html|head\b|body|t[abdrhfe]|col|caption)"
    rb"|</(?:t[abdrhfe]|select|object|caption)|role\s*=\s*.?main|odified|" + _WRAPPER.encode()
)


class _Menu(NamedTuple):
    hrefs: list[str]
    nofollow_hrefs: list[str]


def read_whole(html: bytes) -> tuple[LexborHTMLParser, Markup]:
    tree = LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)
    return tree, read_markup(tree, html)


class MenuCache:
    def __init__(self) -> None:
        self._seen_once: set[int] = set()
        self._menus: dict[bytes, _Menu | None] = {}  # None: not fit to be cut out
        self._latest: dict[bytes, tuple[bytes, _Menu | None]] = {}  # by tag
        self._cached_bytes = 0

    def read(self, html: bytes) -> tuple[LexborHTMLParser, Markup]:
        """The page's markup, and a tree that is whole at least within `<main>`."""
        pieces, menus = self._cut(html)
        if menus:
            tree, markup = read_whole(b"".join(pieces))
            if _restore(markup, menus) and _is_outside_main(tree, len(menus)):
                return tree, markup
        return read_whole(html)

    def _cut(self, html: bytes) -> tuple[list[bytes], list[_Menu]]:
        pieces: list[bytes] = []
        menus: list[_Menu] = []
        done = 0
        for find_start, position, limit in _margins(html):
            while limit - position >= _MIN_BYTES and (start := find_start(html, position, limit)):
                name, position = start[1], start.end()
                block, menu = self._latest.get(name, (b"", None))
                if menu is None or not html.startswith(block, start.start(), limit):
                    end = html.find(b"</%s>" % name, position, limit)
                    if end < 0:
                        break
                    block = html[start.start() : end + len(name) + 3]
                    menu = self._known(block) if len(block) >= _MIN_BYTES else None
                if menu:
                    self._latest[name] = block, menu
                    pieces += html[done : start.start()], _STAND_IN % (name, len(menus), name)
                    menus.append(menu)
                    position = done = start.start() + len(block)
                elif len(block) < _MIN_BYTES or name != b"header":  # which may hold a menu
                    position = start.start() + len(block)
                elif (position := html.find(b"<nav", position, limit)) < 0:
                    break
        return [*pieces, html[done:]] if menus else [], menus

    def _known(self, block: bytes) -> _Menu | None:
        try:
            return self._menus[block]
        except KeyError:
            pass
        if self._cached_bytes > _MAX_CACHED_BYTES:
            self._seen_once.clear()
            self._menus.clear()
            self._cached_bytes = 0
        if hash(block) not in self._seen_once:  # many menus mark the current page, and never recur
            self._seen_once.add(hash(block))
            self._cached_bytes += 100
            return None
        self._cached_bytes += 2 * len(block)
        menu = self._menus[block] = _read_menu(block)
        return menu


def _margins(html: bytes) -> list[tuple[_Search, int, int]]:
    """The stretches before and after `<main>`, each with what to look for in it."""
    start = html.find(b"<main")
    if start < 0:
        return []
    end = html.rfind(b"</main>", start)
    return [(_BEFORE_MAIN, 0, start), (_AFTER_MAIN, len(html) if end < 0 else end, len(html))]


def _read_menu(block: bytes) -> _Menu | None:
    """Its links, if the parser finds it to be one element that leaves nothing open."""
    if _NOT_JUST_LINKS.search(block):
        return None
    tree, markup = read_whole(b"<body>%s<span>end</span>" % block)
    children = list(tree.body.iter(include_text=True)) if tree.body else []
    if len(children) != 2 or children[1].html != "<span>end</span>":
        return None
    if not block.endswith(f"</{children[0].tag}>".encode()):
        return None
    return _Menu(markup.hrefs, markup.nofollow_hrefs)


def _restore(markup: Markup, menus: list[_Menu]) -> bool:
    """False if a marker was not parsed as a link, as inside a comment, a script or a template."""
    place = 0
    for number, menu in enumerate(menus):
        try:
            place = markup.hrefs.index(f"{_MARKER}{number}", place)
        except ValueError:
            return False
        markup.hrefs[place : place + 1] = menu.hrefs
        markup.nofollow_hrefs += menu.nofollow_hrefs  # their order is of no consequence
    return True


def _is_outside_main(tree: LexborHTMLParser, menu_count: int) -> bool:
    """Whether there is one real `<main>`, and no marker has ended up inside it."""
    if len(tree.tags("main")) != 1:
        return False
    markers = tree.tags(_WRAPPER)
    for node in markers:
        while parent := node.parent:
            if (node := parent).tag in ("main", "svg", "math", "table"):
                return False
    return len(markers) == menu_count
