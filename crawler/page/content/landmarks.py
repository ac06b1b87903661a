"""The parts of a page that its markup sets apart from the content."""

import re
from enum import IntFlag
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.page.content.nodes import ancestors


class Role(IntFlag):
    """Stored: never renumber one."""

    NONE = 0
    BOILERPLATE = 1  # by a tag or an ARIA role that means so
    SUSPECT = 2  # by a name, which is the page's own word and may mean anything
    LINK = 4


_NEVER_CONTENT = frozenset({"nav", "dialog", "iframe", "textarea", "noembed", "noframes", "label"})
_AROUND_CONTENT = frozenset({"header", "footer", "aside"})
_ROLES = frozenset(
    {"navigation", "banner", "contentinfo", "complementary", "search", "dialog", "alertdialog"}
)
_BOXES = frozenset({"div", "section", "ul", "ol", "form", "table", "ins", "center"})
# A name ends in what the box is: "top-nav" is navigation, but "ad-description" is no advert.
_NAME = re.compile(
    r"(?:^|-)(?:(?:site|page|main|top|sub|side|nav)?(?:nav|navbar|navigation|footer)|navheader"
    r"|(?:sphinx)?side-?bar|breadcrumbs?|cookies?|consent|gdpr|ads?|advert\w*|adsbygoogle"
    r"|related\w*|recommend\w+|up-?sells?|cross-?sells?|recently-viewed|share\w*|sharing|promo"
    r"|newsletter|pagination|pager|widget|comment-(?:respond|form)|post-views|announcement)"
    r"(?:-(?:bar|banner|box|notice|slot|area|left|right|posts|products|links|items))?$"
    r"|^(?:site-?)?header$|^masthead$"
)
_SUGGESTIONS = re.compile(
    r"(?i)\s*(?:related|similar|recommended|you (?:may|might)|customers (?:also|who)|most read"
    r"|recently viewed|ähnliche|související|podobné|похожие)\b"
)
_STATE = re.compile(r"(?:^|-)(?:has|with|without|no|is|tag|category)-")
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|_+")
_HEADINGS_TRIED = 4

MARKED = ",".join([*_NEVER_CONTENT, *_AROUND_CONTENT, *_BOXES])


def main_landmark(tree: LexborHTMLParser) -> LexborNode | None:
    if mains := tree.tags("main"):
        return next((main for main in mains if "hidden" not in main.attributes), mains[0])
    return tree.css_first("[role=main]:not(a)")


def page_heading(tree: LexborHTMLParser, main: LexborNode | None) -> LexborNode | None:
    """The first `<h1>` that does not look like the site's name, else the last one tried."""
    if main is not None and (heading := main.css_first("h1")) is not None:
        return heading
    headings = tree.tags("h1")[:_HEADINGS_TRIED]
    for heading in headings[:-1]:
        around = {outer.tag for outer in ancestors(heading)}
        if around.isdisjoint({"nav", "a", *_AROUND_CONTENT}) and not heading.css_first(
            "a:not([href^='#'])"
        ):
            return heading
    return headings[-1] if headings else None


def role_of(node: LexborNode, tag: str, attributes: dict[str, str | None]) -> Role:
    if tag in _BOXES:
        if attributes.get("role") in _ROLES:
            return Role.BOILERPLATE
        is_named = _is_named(attributes.get("class")) or _is_named(attributes.get("id"))
        is_suspect = not _opens_with_its_id(node, tag) if is_named else _is_suggested(node)
        return Role.SUSPECT if is_suspect else Role.NONE
    if tag in _AROUND_CONTENT:
        if not any(map(_is_sectioning, ancestors(node))):
            return Role.BOILERPLATE
        is_own = tag == "header" or "note" in (attributes.get("class") or "")
        return Role.NONE if is_own else Role.SUSPECT
    return Role.BOILERPLATE if tag in _NEVER_CONTENT else Role.NONE


def _is_sectioning(node: LexborNode) -> bool:
    is_landmark = node.is_element_node and node.attributes.get("role") == "main"
    return is_landmark or node.tag in ("main", "article", "section")


def _is_suggested(box: LexborNode) -> bool:
    """Whether it holds links, under a heading such as "You may also like"."""
    label = box.prev
    if label is not None and not label.is_element_node:
        label = label.prev
    if label is None or label.tag not in ("h2", "h3", "h4"):
        return False
    return bool(_SUGGESTIONS.match(label.text(deep=False)) and box.css_first("a"))


def _opens_with_its_id(node: LexborNode, tag: str) -> bool:
    """A manual's section on "Navigation" has that id for links to point at."""
    heading = next(node.iter(), None) if tag == "section" and node.id else None
    title = "" if heading is None else heading.text_lexbor().lower()
    return (node.id or "\0").lower().replace("-", " ") in title.replace("-", " ")


@lru_cache(maxsize=4096)
def _is_named(names: str | None) -> bool:
    words = _WORD_BREAK.sub("-", (names or "")[:500]).lower().split()
    return any(
        _NAME.search(name) and name.count("-") < 3 and not _STATE.search(name) for name in words
    )
