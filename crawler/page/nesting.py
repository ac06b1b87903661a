"""Refuse pages nested so deeply that parsing them would stall the crawl.

For most tags an HTML parser searches its stack of open elements, so its time grows with depth
times length, and the call cannot be interrupted. This follows the same stack with constant work a
tag. It knows just enough of the HTML standard's tree construction to tell omitted end tags, which
real pages are full of, from nesting.
"""

import re
from collections import defaultdict

MAX_NESTING = 10_000
"""The most elements a page may have open at once. Browsers flatten anything deeper than 512."""

# Depth summed over all tags: a page may not stay just under the limit for megabytes either.
_MAX_SEARCH_STEPS = 4 * MAX_NESTING**2
_SHALLOW = 100
# Whatever a smaller page nests, it parses in a fraction of a second.
_MIN_CHECKED_BYTES = 50_000
# Formatting tags left open are nested anew in every later paragraph, each copy a node in memory.
_MAX_REOPENED = 1_000_000
_MIN_REOPENING_BYTES = 8_000
# The lookahead only turns other tags, above all <span>, away sooner.
_FORMATTING = rb"(?i:(?=[bcefinstu][^p])(?:code|em|b|big|font|i|nobr|s|small|strike|strong|tt|u))"
_FORMATTING_START = rb"<%s\s[^<>]*+" % _FORMATTING
_FORMATTING_END = rb"</%s>" % _FORMATTING


def _names(names: bytes) -> frozenset[bytes]:
    return frozenset(names.split())


_IGNORED = _names(
    b"area base basefont bgsound br col embed frame hr image img input keygen link meta param"
    b" source track wbr html head body"
)
_RAW_TEXT = _names(b"script style textarea title xmp iframe noembed noframes")
_TABLE_PARTS = _names(b"caption colgroup tbody thead tfoot tr td th")
# An end tag cannot close an element beyond one of these.
_SCOPES = _names(b"table td th caption object applet marquee template foreignobject")
# An <li>, <dd> or <dt> cannot close an earlier one beyond one of these.
_ITEM_SCOPES = _SCOPES | _names(
    b"article aside blockquote button center dd details dir dl dt fieldset figcaption figure footer"
    b" h1 h2 h3 h4 h5 h6 header hgroup li listing main menu nav noscript ol pre search section"
    b" select summary tbody tfoot thead tr ul"
)
# An inline element's end tag cannot close it beyond one of these.
_BLOCKS = _ITEM_SCOPES | _names(b"address div p")
# Their end tags take out the element alone, and leave the blocks inside it open.
_CLOSED_ALONE = _names(b"a b big code em font form i nobr s small strike strong tt u")
_CLOSES_PARAGRAPH = _BLOCKS - _SCOPES - _names(b"button noscript select")
_HEADINGS = _names(b"h1 h2 h3 h4 h5 h6")
# These end the <svg> or <math> that they appear in.
_ENDS_FOREIGN = _HEADINGS | _names(
    b"b big blockquote br center code dd div dl dt em embed hr i img li listing menu meta nobr ol p"
    b" pre ruby s small span strike strong sub sup table tt u ul var"
)
_SAME_KIND = {
    **dict.fromkeys(_HEADINGS, b"h1"),
    b"th": b"td",
    b"dt": b"dd",
    b"thead": b"tbody",
    b"tfoot": b"tbody",
    b"math": b"svg",
}

_ATTRIBUTES = rb"""(?:[^>=]++|=\s*+(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+))*+"""


def _closed_run(inside: bytes) -> bytes:
    """A pattern for text and the commonest elements, properly closed around `inside`."""
    elements = (
        rb"%s(?=[\s>])%s>%s</%s>" % (name, _ATTRIBUTES, inside, name)
        for name in (b"span", b"a", b"code", b"td")
    )
    return rb"(?:[^<]++|<(?:%s))*+" % b"|".join(elements)


# The next tag or comment, after a run that cannot change the depth. Every branch that starts also
# matches, if need be to the end of the page, so nothing is scanned more than a few times.
_TOKEN = (
    _closed_run(_closed_run(rb"[^<]*+"))
    + rb"(?s:<(?:(/?)([a-z][^\s/>]*+)%s>?|!--(?:-?>|.*?(?:--!?>|\Z))|[!?/][^>]*+|))?" % _ATTRIBUTES
)


def too_deeply_nested(html: bytes) -> bool:
    """Does this page nest elements beyond `MAX_NESTING`, or near it for most of a long page?"""
    if len(html) < _MIN_REOPENING_BYTES:
        return False
    tags = len(html) - len(html.replace(b"<", b""))  # quicker than count, which has no memchr
    if tags**2 <= 4 * _MAX_REOPENED:
        return False
    if _left_open(html) * tags > _MAX_REOPENED:
        return True
    return len(html) >= _MIN_CHECKED_BYTES and tags > MAX_NESTING and _nests_deeply(html, tags)


def _left_open(html: bytes) -> int:
    """How many different formatting tags have no end tag, if that could be very many."""
    starts = re.findall(_FORMATTING_START, html)
    if len(distinct := set(starts)) <= _SHALLOW:
        return 0
    unclosed = len(starts) - len(re.findall(_FORMATTING_END, html))
    return min(len(distinct), unclosed) if unclosed > _SHALLOW else 0


def _nests_deeply(html: bytes, tags: int) -> bool:
    if tags <= 2 * MAX_NESTING and tags - html.count(b"</") <= MAX_NESTING:
        return False
    html = html.lower()
    next_token = re.compile(_TOKEN).match
    elements = _OpenElements()
    steps = position = 0
    while position < len(html) and (token := next_token(html, position)):
        if elements.depth > _SHALLOW:
            steps += elements.depth * html.count(b"<", position, token.end())
        position = token.end()
        is_end, name = token.groups()
        if is_end:
            elements.end(name)
        elif name in _RAW_TEXT and not elements.is_foreign():
            position = html.find(b"</" + name, position)
            if position < 0:
                break
        elif name:
            elements.start(name, html.endswith(b"/>", 0, position))
        if elements.depth > MAX_NESTING or steps > _MAX_SEARCH_STEPS:
            return True
    return False


class _OpenElements:
    """A stack of open elements, indexed so that no question needs a search."""

    def __init__(self) -> None:
        self.depth = 0
        # Each entry holds the indexes that know of the element; none, once it was closed alone.
        self._stack: list[list[list[int]]] = []
        self._by_name: defaultdict[bytes, list[int]] = defaultdict(lambda: [-1])
        self._scopes = [-1]
        self._item_scopes = [-1]
        self._blocks = [-1]
        self._indexes: dict[bytes, list[list[int]]] = {}

    def is_foreign(self) -> bool:
        return self._by_name[b"svg"][-1] > self._blocks[-1]

    def start(self, name: bytes, self_closing: bool) -> None:
        if self.is_foreign():
            if name in _ENDS_FOREIGN:
                self._close_from(self._by_name[b"svg"][-1])
            elif self_closing:
                return
        name = _SAME_KIND.get(name, name)
        if name in _IGNORED or (self_closing and name == b"svg"):
            return
        if name in _TABLE_PARTS:
            table = self._by_name[b"table"][-1]
            if table < 0:
                return
            self._close_within(name, table)
        else:
            self._close_implied_by(name)
        self._open(name)

    def end(self, name: bytes) -> None:
        name = _SAME_KIND.get(name, name)
        if name not in self._by_name or (place := self._by_name[name][-1]) < 0:
            return
        if place == len(self._stack) - 1:
            self._close_from(place)
        elif name in _TABLE_PARTS or name == b"table":
            self._close_within(name, self._by_name[b"table"][-1])
        elif name in _CLOSED_ALONE:
            if place > self._scopes[-1]:
                self._by_name[name].pop()
                self._stack[place] = []
                self.depth -= 1
        elif name == b"li":
            self._close_within(name, max(self._by_name[b"ul"][-1], self._by_name[b"ol"][-1]))
        else:
            self._close_within(name, (self._scopes if name in _BLOCKS else self._blocks)[-1])

    def _close_implied_by(self, name: bytes) -> None:
        if name in _CLOSES_PARAGRAPH:
            self._close_within(b"p", max(self._scopes[-1], self._by_name[b"button"][-1]))
        if name in (b"li", b"dd"):
            self._close_within(name, self._item_scopes[-1])
        elif name in (b"a", b"nobr", b"button", b"form"):
            self.end(name)
        elif name in (b"option", b"optgroup", b"rt", b"rp", b"h1"):
            if name == b"optgroup":
                self._close_within(b"option", len(self._stack) - 1)
            self._close_within(name, len(self._stack) - 1)

    def _open(self, name: bytes) -> None:
        indexes = self._indexes.get(name)
        if indexes is None:
            groups = (
                (_SCOPES, self._scopes),
                (_ITEM_SCOPES, self._item_scopes),
                (_BLOCKS, self._blocks),
            )
            indexes = [self._by_name[name], *(index for names, index in groups if name in names)]
            self._indexes[name] = indexes
        for index in indexes:
            index.append(len(self._stack))
        self._stack.append(indexes)
        self.depth += 1

    def _close_within(self, name: bytes, barrier: int) -> None:
        place = self._by_name[name][-1]
        if place >= 0 and place >= barrier:
            self._close_from(place)

    def _close_from(self, place: int) -> None:
        while len(self._stack) > place:
            if indexes := self._stack.pop():
                self.depth -= 1
                for index in indexes:
                    index.pop()
