"""Remove a label's "3 days ago", which changes by itself. Running text keeps its own."""

import re

from selectolax.lexbor import LexborNode

from crawler.page.content.nodes import without_whitespace

_MAX_LABEL_SIZE = 80
_AGE = re.compile(
    r"\b(?i:(?:about|over|almost|less\s+than)\s+)?"
    r"(?i:(?:(?:\d{1,3}\s*|(?:an?|one|a\s+few)\s+)"
    r"(?:(?:second|sec|minute|min|hour|hr|day|week|month|mo|year|yr)s?|[smhdwy]),?\s+)+)ago\b"
)


def remove_ages(root: LexborNode) -> None:
    # Few pages have the word at all, and this is the quickest way to find out.
    if not any(before[-1:].isspace() for before in root.text_lexbor().split("ago")[:-1]):
        return
    nodes = root.traverse(include_text=True)
    for node in [node for node in nodes if "ago" in (node.text_content or "")]:
        text = node.text_content or ""
        if len(without_whitespace(text)) <= _MAX_LABEL_SIZE:
            node.replace_with(_AGE.sub(" ", text))
