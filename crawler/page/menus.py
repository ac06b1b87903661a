"""Parsing a site's repeated menus once instead of on every page.

A `<nav>`, `<header>` or `<aside>` before `<main>`, or a `<footer>` after it, cannot affect the
page's content; only its links matter. When the very same bytes come again, a marker link takes
their place, and the links that the parser found in them the first time take the marker's.
Whenever the parser does not confirm the cut, the page is parsed whole, so results never differ.
"""

import re
from typing import NamedTuple

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from crawler.page.markup import Markup, read_markup

_BEFORE_MAIN = (b"header", b"nav", b"aside")
_MIN_BYTES = 1_000
_MAX_CACHED_BYTES = 8 * 2**20
_WRAPPER = "sitecomb-menu"
_MARKER = f"{_WRAPPER}:"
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
        for start, end, name in _blocks(html):
            if start >= done and (menu := self._known(html[start:end])):
                marker = f'<{_WRAPPER}><a href="{_MARKER}{len(menus)}"></a></{_WRAPPER}>'.encode()
                pieces += html[done:start], b"<%s>%s</%s>" % (name, marker, name)
                menus.append(menu)
                done = end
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


def _blocks(html: bytes) -> list[tuple[int, int, bytes]]:
    """Where the candidates start and end, in order."""
    main = html.find(b"<main")
    if main < 0:
        return []
    spans = [(name, 0, main) for name in _BEFORE_MAIN] if main > _MIN_BYTES else []
    if (after := html.rfind(b"</main>")) > 0 and len(html) - after > _MIN_BYTES:
        spans.append((b"footer", after, len(html)))
    blocks = []
    for name, start, limit in spans:
        while (start := html.find(b"<" + name, start, limit)) >= 0:
            end = html.find(b"</%s>" % name, start, limit)
            if end < 0:
                break
            end += len(name) + 3
            if end - start >= _MIN_BYTES:
                blocks.append((start, end, name))
            start = end
    return sorted(blocks)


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
