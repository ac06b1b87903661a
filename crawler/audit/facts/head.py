"""Which of a page's tags for search engines lie outside its head, and what put them there."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.audit.facts.elements import Elements
from crawler.page.content.nodes import ancestors
from crawler.page.markup import is_canonical, relations

_KINDS = ("title", "description", "canonical", "hreflang", "robots")
_ROBOTS = ("robots", "googlebot", "bingbot", "yandex", "seznambot")
_FIT_FOR_THE_HEAD = ("base", "link", "meta", "noscript", "script", "style", "template", "title")
# Comments and raw text are matched only to be passed over.
_BOUNDS = re.compile(
    rb"(?is)<!--.*?(?:-->|\Z)|<(script|style|title|noscript)[\s>].*?(?:</\1|\Z)"
    rb"|<(?P<bound>/head|body)[\s>]"
)


class Strays(NamedTuple):
    pushed_out: list[str]  # written in the head, after something that ends it
    cause: str
    in_body: list[str]  # written in the body, and not in the head


def read_strays(html: bytes, elements: Elements) -> Strays:
    if not (strays := set(_kinds(elements, in_head=False))):
        return Strays([], "", [])
    # With scripts on, as engines have them, a tracking pixel in noscript does not end the head.
    written = Elements(LexborHTMLParser(_written_head(html), scripting=True))
    pushed_out = set(_kinds(written, in_head=False))
    in_body = strays - pushed_out - set(_kinds(written, in_head=True))
    return Strays(
        sorted(pushed_out, key=_KINDS.index),
        _cause(written.tree) if pushed_out else "",
        sorted(in_body, key=_KINDS.index),
    )


def _kinds(elements: Elements, *, in_head: bool) -> Iterator[str]:
    for tag in ("title", "meta", "link"):
        for node in elements[tag]:
            place = parent.tag if (parent := node.parent) else None
            is_wanted = place == "head" if in_head else place not in ("head", "noscript", "svg")
            if is_wanted and (kind := _kind(node)):
                yield kind


def _kind(node: LexborNode) -> str | None:
    if node.tag == "title":
        return None if any(up.tag in ("svg", "math") for up in ancestors(node)) else "title"
    attributes = node.attributes
    if node.tag == "meta":
        name = (attributes.get("name") or "").strip().lower()
        return name if name == "description" else "robots" if name in _ROBOTS else None
    if is_canonical(attributes):
        return "canonical"
    return "hreflang" if "hreflang" in attributes and "alternate" in relations(attributes) else None


def _written_head(html: bytes) -> bytes:
    """The source up to where its author ended the head."""
    body = None
    for match in _BOUNDS.finditer(html):
        if (bound := (match["bound"] or b"").lower()) == b"/head":
            return html[: match.start()]
        if bound and body is None:
            body = match.start()
    return html[:body]


def _cause(tree: LexborHTMLParser) -> str:
    """What ends the head becomes the first thing in the body."""
    for node in tree.body.iter(include_text=True) if tree.body else ():
        if node.is_text_node and (text := (node.text_content or "").strip(" \t\r\n\f")):
            return f"The text {text[:40]!r}"
        if node.tag in _FIT_FOR_THE_HEAD:
            break
        if node.is_element_node:
            return f'<{node.tag} id="{node.id[:40]}">' if node.id else f"<{node.tag}>"
    return "A misplaced <body>, </body> or </html>"
