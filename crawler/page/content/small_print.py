"""Remove unmarked small print from the ends of a page: build stamps, copyright, cookie notices."""

import re

from selectolax.lexbor import LexborNode

from crawler.page.content.nodes import MAX_MEASURED_DEPTH, tag_ids

_BOXES = tag_ids("div section article form center table tbody tr td")
_NEVER_SMALL_PRINT = tag_ids("h1 h2 h3 h4 h5 h6 pre ul ol dl")
_MAX_LENGTH = 300
_NODES_FROM_EACH_END = 3
_MAX_WORDS = 60
_FEW_WORDS = 15
# How much of either end is looked at, with room for indentation.
_WINDOW = 600
_FIGURES = r"\b[^.]{0,30}\d[-:./]?\d"
# Each pattern is tried only where its word occurs, which is far quicker to find out.
_PATTERNS = (
    ("©", r"© ?\w"),
    ("(c)", r"\(c\) ?\d{4}"),
    ("right", r"copyright \d{4}|all rights reserved"),
    ("cookies", r"uses? cookies"),
    ("generated", r"generated(?: in \d|(?::| at| on| by| \d)[^.]{0,30}\d)"),
    ("rendered", rf"rendered (?:at|on|in|by){_FIGURES}"),
    ("built", r"built (?:at|on) [^.]{0,20}\d[-:/]\d"),
    ("served", rf"served (?:by|from){_FIGURES}"),
    ("last ", rf"last (?:modified|updated?|built|generated){_FIGURES}"),
)


def remove_small_print(root: LexborNode, text: str, *, is_main: bool) -> bool:
    """Remove small print from `root`, whose text is `text`, and say whether there was any."""
    removed = _is_small_print(text.rstrip()[-_WINDOW:]) and _trim(root, text, from_end=True)
    if not is_main and _is_small_print(text.lstrip()[:_WINDOW]):
        removed = _trim(root, text, from_end=False) or removed
    return removed


def _is_small_print(text: str) -> bool:
    text = text.lower()
    for word, pattern in _PATTERNS:
        if word in text and re.search(pattern, " ".join(text.split())):
            return True
    return False


def _trim(root: LexborNode, whole: str, *, from_end: bool) -> bool:
    page_words = len(whole.split(None, 2 * _MAX_WORDS))
    removed = False
    remaining = _NODES_FROM_EACH_END
    descents = 0
    node = root.last_child if from_end else root.first_child
    while node is not None and remaining and descents < MAX_MEASURED_DEPTH:
        following = node.prev if from_end else node.next
        words = [] if node.is_comment_node else node.text_lexbor().split(None, _MAX_WORDS)
        text = " ".join(words)
        is_short = len(words) <= _MAX_WORDS and len(text) <= _MAX_LENGTH
        # On a very short page, a box with most of the words is the content and its small print.
        is_content = not is_short or (len(words) > _FEW_WORDS and 2 * len(words) > page_words)
        if node.tag_id in _BOXES and (is_content or node.css_first("h1") is not None):
            following = node.last_child if from_end else node.first_child
            descents += 1
        elif is_short and node.tag_id not in _NEVER_SMALL_PRINT and _is_small_print(text):
            node.decompose(recursive=False)
            removed = True
        elif text:
            remaining -= 1
        node = following
    return removed
