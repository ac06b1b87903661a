"""Remove what a page's template puts around its content, going by tags, roles and names."""

import re
from enum import Enum, auto
from functools import lru_cache

from selectolax.lexbor import LexborNode

from crawler.page.content.nodes import (
    HEADINGS,
    ancestors,
    is_measurable,
    next_element,
    tag_ids,
    text_size,
)

# Lexbor tries every selector of a list on every element, so one short negation that stops at the
# commonest tags costs far less than naming each tag and class of interest.
_UNCOMMON = ":not(p,span,a,li,code,td)"

_NEVER_CONTENT = tag_ids("script style nav footer dialog iframe textarea noembed noframes")
_BOXES = tag_ids("div section ul ol form table aside header ins center")
_IMAGE = tag_ids("img")
_ASIDE = tag_ids("aside")
_HEADER = tag_ids("header")
_NOSCRIPT = tag_ids("noscript")
_TIME = tag_ids("time")
_SECTIONS = tag_ids("article section")
_PROSE = tag_ids("p pre blockquote")
_OF_INTEREST = _NEVER_CONTENT | _IMAGE | _NOSCRIPT | _TIME | HEADINGS

_MAX_NOTICE_SIZE = 300
_MAX_NAME_LENGTH = 500


class _Hint(Enum):
    FURNITURE = auto()
    # "sidebar-left" may be a sidebar, or the layout that has one.
    FURNITURE_UNLESS_MOST_TEXT = auto()
    # A restaurant's menu is content.
    FURNITURE_IF_LINKS = auto()
    # An article's header is content.
    FURNITURE_OUTSIDE_CONTENT = auto()


_ROLES = frozenset(
    ("navigation", "banner", "contentinfo", "complementary", "search", "dialog", "alertdialog")
)
_FURNITURE_WORD = (
    r"(?:(?:site|page|main|top|sub|side|nav)?(?:nav|navbar|navigation|footer)|navheader|side-?bar"
    r"|breadcrumbs?|cookies?-?(?:banner|bar|notice|consent|law|popup)|consent|gdpr|onetrust"
    r"|ads?|adverts?|advertisement|adsbygoogle|sponsored|promo-(?:bar|banner|box)|newsletter"
    r"|related|recommended|recommendations|up-?sells?|cross-?sells?|recently-viewed|trending"
    r"|share|sharing|pagination|pager|colophon|sphinxsidebar|widget-area)"
)
_FURNITURE_NAME = re.compile(rf"{_FURNITURE_WORD}(?:-(?:posts|products|links|items|articles))?")
_FURNITURE_PART = re.compile(rf"(?:^|-){_FURNITURE_WORD}(?:-|$)|^(?:cookies?|promo)$")
_MENU_PART = re.compile(r"menu(?:bar)?(?:-|$)")
_HEADER_NAME = re.compile(r"(?:(?:site|global|main|top)-?)?header|masthead|top-?bar")
_STATE_PREFIX = re.compile(r"(?:^|-)(?:has|with|without|no|is|tag|category)-|[:\[]")
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|_+")
_SUGGESTIONS = re.compile(
    r"\s*(?:related|similar|recommended|trending|you (?:may|might)"
    r"|(?:customers|people) (?:also|who)"
    r"|more (?:from|like|stories)|most (?:read|popular)|recently viewed|read next"
    r"|ähnliche|articles similaires|productos relacionados|související|podobné)\b",
    re.IGNORECASE,
)
_RELATIVE_TIME = re.compile(r"\b(?:ago|just now|today|yesterday)\b", re.IGNORECASE)


def remove_furniture(root: LexborNode, heading: LexborNode | None, *, is_main: bool) -> bool:
    """Remove furniture below `root`, and say whether there were any images.

    `is_main` says that `root` is known to be the content area, not the whole page.
    """
    judge = _BoxJudge(root, heading, is_main)
    has_images = False
    root_id = root.mem_id
    for node in root.css(_UNCOMMON):
        tag = node.tag_id
        if tag in _BOXES:
            hint = _hint(tag, *node.attributes.items())
            if hint is not None and node.mem_id != root_id and judge.is_furniture(node, hint):
                node.decompose()
        elif tag in _OF_INTEREST:
            if tag in _IMAGE:
                has_images = True
            elif tag in HEADINGS:
                _remove_suggestions(node, heading)
            elif node.mem_id != root_id and (tag in _NEVER_CONTENT or _is_notice(node)):
                node.decompose()
    return has_images


@lru_cache(maxsize=4096)
def _hint_of_names(names: str) -> _Hint | None:
    found = None
    for name in _WORD_BREAK.sub("-", names).lower().split():
        if _STATE_PREFIX.search(name):
            continue
        if _FURNITURE_NAME.fullmatch(name):
            return _Hint.FURNITURE
        if _HEADER_NAME.fullmatch(name):
            found = _Hint.FURNITURE_OUTSIDE_CONTENT
        elif _FURNITURE_PART.search(name):
            found = found or _Hint.FURNITURE_UNLESS_MOST_TEXT
        elif _MENU_PART.search(name):
            found = found or _Hint.FURNITURE_IF_LINKS
    return found


def _hint(tag: int, *items: tuple[str, str | None]) -> _Hint | None:
    attributes = dict(items)
    if attributes.get("role") in _ROLES:
        return _Hint.FURNITURE
    names = f"{attributes.get('class') or ''} {attributes.get('id') or ''}"[:_MAX_NAME_LENGTH]
    if tag in _ASIDE:
        return None if "note" in names else _Hint.FURNITURE
    if tag in _HEADER:
        return _Hint.FURNITURE_OUTSIDE_CONTENT
    return _hint_of_names(names)


class _BoxJudge:
    """Weighs a box's hint against its place in one page."""

    def __init__(self, root: LexborNode, heading: LexborNode | None, is_main: bool) -> None:
        self._root = root
        self._heading = heading
        self._is_main = is_main
        self._page_size: int | None = None
        self._around_heading: set[int] | None = None

    def is_furniture(self, box: LexborNode, hint: _Hint) -> bool:
        if hint is _Hint.FURNITURE_OUTSIDE_CONTENT:
            return not self._is_main and not any(up.tag_id in _SECTIONS for up in ancestors(box))
        if self._holds_heading(box):
            return False
        if hint is _Hint.FURNITURE:
            return True
        if box.first_child is None or not is_measurable(box):
            return False
        if hint is _Hint.FURNITURE_IF_LINKS:
            return 2 * sum(map(text_size, box.css("a"))) >= text_size(box)
        if self._page_size is None:
            self._page_size = text_size(self._root)
        return 2 * text_size(box) < self._page_size

    def _holds_heading(self, box: LexborNode) -> bool:
        if self._around_heading is None:
            around = [] if self._heading is None else ancestors(self._heading)
            self._around_heading = {node.mem_id for node in around}
        return box.mem_id in self._around_heading


def _is_notice(node: LexborNode) -> bool:
    """Is this `<time>` a "3 hours ago", or this `<noscript>` too short to be the page itself?"""
    if node.tag_id in _TIME:
        return _RELATIVE_TIME.search(node.text(deep=False)) is not None
    return is_measurable(node) and text_size(node) <= _MAX_NOTICE_SIZE


def _remove_suggestions(label: LexborNode, page_heading: LexborNode | None) -> None:
    """Remove a heading such as "You may also like" with the box of links that follows it."""
    if not _SUGGESTIONS.match(label.text(deep=False)):
        return
    if page_heading is not None and label.mem_id == page_heading.mem_id:
        return
    box = next_element(label)
    if box is None or box.tag_id in _PROSE or not is_measurable(box):
        return
    links = len(box.css("a"))
    if links and text_size(box) <= links * _MAX_NOTICE_SIZE:
        box.decompose()
        label.decompose()
