"""Small, cheap questions about nodes, shared by the rules that find a page's main content."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

# Rules that measure a whole subtree stop at this depth, which keeps their total cost linear.
MAX_MEASURED_DEPTH = 48

_WHITESPACE = b" \t\n\r\f"
_CURRENCY = r"(?:[$€£¥₹₽₩₺]|Kč|zł|kr\b|Ft\b|USD|EUR|GBP|CHF|CZK|PLN)"
_PRICE = re.compile(rf"{_CURRENCY}\s?\d|\d\s?{_CURRENCY}")


def tag_ids(names: str) -> frozenset[int]:
    """Lexbor's numbers for these standard tags; a node's number is cheaper than its name."""
    document = LexborHTMLParser("")
    return frozenset(document.create_node(name).tag_id for name in names.split())


HEADINGS = tag_ids("h1 h2 h3 h4 h5 h6")


def without_whitespace(text: str) -> bytes:
    """The text as UTF-8, in a form that indenting and minifying cannot change."""
    return text.replace("\xa0", "").encode().translate(None, _WHITESPACE)


def text_size(node: LexborNode) -> int:
    """How many bytes of text the node holds, whitespace aside."""
    return len(node.text_lexbor().encode().translate(None, _WHITESPACE))


def total_text_size(nodes: list[LexborNode]) -> int:
    text = "".join(map(LexborNode.text_lexbor, nodes))
    return len(text.encode().translate(None, _WHITESPACE))


def linked_size(box: LexborNode, links: list[LexborNode]) -> int:
    """How much of the box's text is in `links`, which are all of its links."""
    # Links nested in links, as <object> allows, would be read over and over.
    if len(links) > MAX_MEASURED_DEPTH and box.css_first("a:has(a)") is not None:
        return text_size(box)
    return total_text_size(links)


def has_price(text: str) -> bool:
    return _PRICE.search(text) is not None


def ancestors(node: LexborNode) -> list[LexborNode]:
    """The node's ancestors, nearest first; `MAX_MEASURED_DEPTH` of them at most."""
    found: list[LexborNode] = []
    parent = node.parent
    while parent is not None and len(found) < MAX_MEASURED_DEPTH:
        found.append(parent)
        parent = parent.parent
    return found


def is_measurable(node: LexborNode) -> bool:
    return len(ancestors(node)) < MAX_MEASURED_DEPTH


def next_element(node: LexborNode) -> LexborNode | None:
    sibling = node.next
    while sibling is not None and not sibling.is_element_node:
        sibling = sibling.next
    return sibling
