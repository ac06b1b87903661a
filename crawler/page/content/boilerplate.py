"""Remove what a page's template puts around its content, going by tags, roles and names."""

import re
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from crawler.page.content.hints import FURNITURE_ROLES, NAME_HINTS, Hint
from crawler.page.content.nodes import (
    HEADINGS,
    ancestors,
    is_measurable,
    linked_size,
    next_element,
    tag_ids,
    text_size,
)

# Lexbor tries every selector of a list on every element, so one short negation that stops at the
# commonest tags costs far less than naming each tag and class of interest.
_UNCOMMON = ":not(span,p,li,code,td)"

_NEVER_CONTENT = tag_ids("script style nav footer dialog iframe textarea noembed noframes")
_BOXES = tag_ids("div section ul ol form table ins center")
(_LINK,) = tag_ids("a")
(_IMAGE,) = tag_ids("img")
(_ASIDE,) = tag_ids("aside")
(_HEADER,) = tag_ids("header")
(_TIME,) = tag_ids("time")
_SECTIONS = tag_ids("article section")
_PROSE = tag_ids("p pre blockquote")
_TELLING_TAGS = _NEVER_CONTENT | tag_ids("aside header noscript time")

_MAX_NOTICE_SIZE = 300
_SUGGESTIONS = re.compile(
    r"\s*(?:related|similar|recommended|trending|you (?:may|might)"
    r"|(?:customers|people) (?:also|who)"
    r"|more (?:from|like|stories)|most (?:read|popular)|recently viewed|read next"
    r"|ähnliche|articles similaires|productos relacionados|související|podobné)\b",
    re.IGNORECASE,
)
_RELATIVE_TIME = re.compile(r"\b(?:ago|just now|today|yesterday)\b", re.IGNORECASE)


@dataclass(slots=True)
class Survey:
    """What was seen on the way. Links that went with the furniture no longer have a parent."""

    links: list[LexborNode]
    menu_parents: list[LexborNode]
    """The boxes that held a menu before the page's heading."""
    links_before_heading: int = 0
    has_images: bool = False


def remove_furniture(root: LexborNode, heading: LexborNode | None, *, is_main: bool) -> Survey:
    """Remove furniture below `root`, which is either the whole page or its main area."""
    judge = _Judge(root, heading, is_main)
    heading_id = None if heading is None else heading.mem_id
    links: list[LexborNode] = []
    survey = Survey(links, judge.menu_parents)
    plain: dict[str, str | None] = {}
    for node in root.css(_UNCOMMON):
        tag = node.tag_id
        if tag == _LINK:
            links.append(node)
        elif tag in _BOXES:
            # Boxes come in runs with the same attributes.
            if (attributes := node.attributes) != plain:
                if (hint := _hint_of_box(attributes)) is None:
                    plain = attributes
                else:
                    judge.weigh(node, hint)
        elif tag in _TELLING_TAGS:
            judge.weigh(node, _hint_of_tag(node))
        elif tag == _IMAGE:
            survey.has_images = True
        elif tag in HEADINGS:
            if node.mem_id == heading_id:
                survey.links_before_heading = len(links)
                survey.menu_parents = judge.menu_parents.copy()
            else:
                _remove_suggestions(node)
    return survey


def _hint_of_box(attributes: dict[str, str | None]) -> Hint | None:
    if attributes.get("role") in FURNITURE_ROLES:
        return Hint.FURNITURE
    return NAME_HINTS[attributes.get("class")] or NAME_HINTS[attributes.get("id")]


def _hint_of_tag(node: LexborNode) -> Hint | None:
    tag = node.tag_id
    if tag == _HEADER:
        return Hint.FURNITURE_OUTSIDE_CONTENT
    if tag == _ASIDE:
        return None if "note" in (node.attributes.get("class") or "") else Hint.FURNITURE
    return Hint.FURNITURE if tag in _NEVER_CONTENT or _is_notice(node) else None


class _Judge:
    """Weighs a box's hint against its place in one page."""

    def __init__(self, root: LexborNode, heading: LexborNode | None, is_main: bool) -> None:
        self.menu_parents: list[LexborNode] = []
        self._root = root
        self._heading = heading
        self._is_main = is_main
        self._page_size: int | None = None
        self._around_heading: set[int] | None = None

    def weigh(self, box: LexborNode, hint: Hint | None) -> None:
        """Remove the box if its hint holds."""
        if hint and box.mem_id != self._root.mem_id and self._is_furniture(box, hint):
            if (hint is Hint.FURNITURE_IF_LINKS or box.tag == "nav") and box.parent is not None:
                self.menu_parents.append(box.parent)
            box.decompose()

    def _is_furniture(self, box: LexborNode, hint: Hint) -> bool:
        if hint is Hint.FURNITURE_OUTSIDE_CONTENT:
            return not self._is_main and not any(up.tag_id in _SECTIONS for up in ancestors(box))
        if self._holds_heading(box) or _is_named_after_its_subject(box):
            return False
        if hint is Hint.FURNITURE:
            return True
        if box.first_child is None or not is_measurable(box):
            return False
        if hint is Hint.FURNITURE_IF_LINKS:
            return 2 * linked_size(box, box.css("a")) >= text_size(box)
        if self._page_size is None:
            self._page_size = text_size(self._root)
        return 2 * text_size(box) < self._page_size

    def _holds_heading(self, box: LexborNode) -> bool:
        if self._around_heading is None:
            around = [] if self._heading is None else ancestors(self._heading)
            self._around_heading = {node.mem_id for node in around}
        return box.mem_id in self._around_heading


def _is_named_after_its_subject(box: LexborNode) -> bool:
    """Is the box's only hint an id like a manual's "file-menu", made for links to point at?"""
    anchor = box.id
    if not anchor or box.tag_id not in _BOXES or _hint_of_box({**box.attributes, "id": None}):
        return False
    if anchor.count("-") > 2:
        return True
    heading = next((child for child in box.iter() if child.tag_id in HEADINGS), None)
    if heading is None or box.tag_id not in _SECTIONS or not is_measurable(box):
        return False
    is_slug = anchor.lower().replace("-", " ") in heading.text_lexbor().lower().replace("-", " ")
    return is_slug and 2 * linked_size(box, box.css("a")) < text_size(box)


def _is_notice(node: LexborNode) -> bool:
    """Is this `<time>` a "3 hours ago", or this `<noscript>` too short to be the page itself?"""
    if node.tag_id == _TIME:
        return _RELATIVE_TIME.search(node.text(deep=False)) is not None
    return is_measurable(node) and text_size(node) <= _MAX_NOTICE_SIZE


def _remove_suggestions(label: LexborNode) -> None:
    """Remove a heading such as "You may also like" with the box of links that follows it."""
    if not _SUGGESTIONS.match(label.text(deep=False)):
        return
    box = next_element(label)
    if box is None or box.tag_id in _PROSE or not is_measurable(box):
        return
    links = len(box.css("a"))
    if links and text_size(box) <= links * _MAX_NOTICE_SIZE:
        box.decompose()
        label.decompose()
