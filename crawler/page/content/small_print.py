"""Remove unmarked small print from the ends of a page: build stamps, copyright, cookie notices."""

import re

from selectolax.lexbor import LexborNode

from crawler.page.content.nodes import MAX_MEASURED_DEPTH, tag_ids

_BOXES = tag_ids("div section article form center table tbody tr td")
_NEVER_SMALL_PRINT = tag_ids("h1 h2 h3 h4 h5 h6 pre ul ol dl")
_MAX_LENGTH = 300
_NODES_FROM_EACH_END = 3
_SMALL_PRINT = re.compile(
    r"(?:©|\(c\)|copyright) ?(?:© ?)?\d{4}|© ?\w|all rights reserved|\buses? cookies"
    r"|\b(?:(?:generated|rendered|built|served|cached) (?:at|on|in|by)"
    r"|(?:page|site) (?:was )?(?:generated|rendered|built|created)"
    r"|last (?:modified|updated?|built|generated))\b[^.]{0,30}\d[-:./]?\d"
    r"|^(?:generated|rendered|built)\b.{0,30}\d"
)
# Each of the above has one of these, and they are far quicker to look for.
_TELLTALES = (
    "©",
    "(c)",
    "right",
    "cookies",
    "generated",
    "ered ",
    "built",
    "served",
    "ed ",
    "last",
)


def remove_small_print(root: LexborNode, text: str, *, is_main: bool) -> bool:
    """Remove small print from `root`, whose text is `text`, and say whether there was any."""
    removed = _mentions_small_print(text.rstrip()[-_MAX_LENGTH:]) and _trim(root, from_end=True)
    if not is_main and _mentions_small_print(text.lstrip()[:_MAX_LENGTH]):
        removed = _trim(root, from_end=False) or removed
    return removed


def _mentions_small_print(text: str) -> bool:
    text = text.lower()
    return any(word in text for word in _TELLTALES) and _is_small_print(text)


def _is_small_print(text: str) -> bool:
    return _SMALL_PRINT.search(" ".join(text.lower().split())) is not None


def _trim(root: LexborNode, *, from_end: bool) -> bool:
    removed = False
    remaining = _NODES_FROM_EACH_END
    descents = 0
    node = root.last_child if from_end else root.first_child
    while node is not None and remaining and descents < MAX_MEASURED_DEPTH:
        following = node.prev if from_end else node.next
        text = "" if node.is_comment_node else " ".join(node.text_lexbor()[:20_000].split())
        is_short = len(text) <= _MAX_LENGTH
        if node.tag_id in _BOXES and (not is_short or node.css_first("h1") is not None):
            following = node.last_child if from_end else node.first_child
            descents += 1
        elif is_short and node.tag_id not in _NEVER_SMALL_PRINT and _is_small_print(text):
            node.decompose(recursive=False)
            removed = True
        elif text:
            remaining -= 1
        node = following
    return removed
