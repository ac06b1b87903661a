"""Small questions about nodes."""

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

# No climb goes further, which keeps the cost of a deeply nested page linear.
_MAX_ANCESTORS = 48
_WHITESPACE = b" \t\n\r\f"


def ancestors(node: LexborNode) -> list[LexborNode]:
    """Nearest first."""
    found: list[LexborNode] = []
    parent = node.parent
    while parent is not None and len(found) < _MAX_ANCESTORS:
        found.append(parent)
        parent = parent.parent
    return found


def outermost(nodes: list[LexborNode]) -> list[LexborNode]:
    """The nodes, given in document order, without repeats and those inside another."""
    covered: set[int] = set()
    found = []
    for node in nodes:
        if node.mem_id not in covered:
            found.append(node)
            covered.update(inner.mem_id for inner in node.css("*"))
    return found


def without_whitespace(text: str) -> bytes:
    """The text as UTF-8, in a form that indenting and minifying cannot change."""
    return text.encode(errors="replace").translate(None, _WHITESPACE)


def check_selector(selector: str) -> str | None:
    """What is wrong with a user's CSS selector, if anything. Empty means unset."""
    try:
        if selector:
            LexborHTMLParser("").css(selector)
    except (SelectolaxError, UnicodeError):
        return f'{selector!r} is not a CSS selector; write one like "article, #content > .price"'
    return None
