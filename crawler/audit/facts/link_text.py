"""What a link says of its target, and the links that say nothing."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import compress, repeat

from selectolax.lexbor import LexborHTMLParser, LexborNode

FEWEST_TARGETS = 3  # a text that leads to so many pages cannot describe each

_MAX_TEXT = 300
_MAX_VAGUE = 30
_MAX_CLASS = 80
_LABELS = ("aria-label", "alt", "aria-labelledby", "title")
_LABELLED = ",".join(f"[{name}]" for name in _LABELS)
# These say nothing even once. None is a word for "next".
_STOCK_PHRASES = frozenset(
    {
        *(
            "here",
            "click here",
            "this link",
            "link",
            "more",
            "read more",
            "learn more",
            "more info",
        ),
        *("zde", "tady", "klikněte zde", "více", "více zde", "číst více", "více informací", "viac"),
        *("здесь", "тут", "ссылка", "по ссылке", "подробнее", "читать далее", "узнать больше"),
        *("hier", "hier klicken", "mehr", "weiterlesen", "mehr erfahren"),
    }
)
_ORNAMENTS = " \t\r\n\xa0.…!:>»›→()[]"
_DIGITS = re.compile(r"\d+")


def read_texts(tree: LexborHTMLParser, anchors: list[LexborNode]) -> list[str]:
    """Each one's text, or else its label."""
    texts = list(map(str.strip, map(LexborNode.text_lexbor, anchors)))
    if not all(texts):
        labels = _Labels(tree)
        texts = [text or labels.of(node) for text, node in zip(texts, anchors, strict=True)]
    if max(map(len, texts), default=0) > _MAX_TEXT:
        texts = [" ".join(text.split())[:_MAX_TEXT] for text in texts]
    return texts


class _Labels:
    def __init__(self, tree: LexborHTMLParser) -> None:
        self._tree = tree
        self._by_id: dict[str | None, LexborNode] = {}

    def of(self, anchor: LexborNode) -> str:
        """From the anchor, or from an image or icon inside it."""
        found = [node.attributes for node in anchor.css(_LABELLED)] if anchor.child else []
        for name in _LABELS:
            for attributes in (anchor.attributes, *found):
                value = (attributes.get(name) or "").strip()
                if label := self._texts_of(value) if value and name == "aria-labelledby" else value:
                    return label
        return ""

    def _texts_of(self, ids: str) -> str:
        self._by_id = self._by_id or {node.id: node for node in self._tree.css("[id]")}
        nodes = filter(None, map(self._by_id.get, ids.split()[:5]))
        return " ".join(node.text_lexbor() for node in nodes).strip()[:_MAX_TEXT]


def empty_links(
    anchors: Sequence[LexborNode], texts: Sequence[str], targets: Sequence[int]
) -> dict[int, str]:
    """By number, those that no other link to their target speaks for, each with its `_look`."""
    if all(texts):
        return {}
    named = {target for target, text in zip(targets, texts, strict=True) if text}
    return {
        number: _look(anchor)
        for number, anchor in enumerate(anchors)
        if targets[number] not in named and not _is_excused(anchor)
    }


def _is_excused(anchor: LexborNode) -> bool:
    """It is hidden on purpose, or its fault is an image without alt, which has its own check."""
    attributes = anchor.attributes
    is_hidden = "hidden" in attributes or attributes.get("aria-hidden") == "true"
    return is_hidden or anchor.css_first("img:not([alt])") is not None


def _look(anchor: LexborNode) -> str:
    """The start of its markup, which is the same for all links that one template makes."""
    tags = []
    for node in filter(None, (anchor, next(anchor.iter(), None))):
        names = _DIGITS.sub("*", " ".join((node.attributes.get("class") or "").split()))
        tags.append(f'<{node.tag} class="{names[:_MAX_CLASS]}">' if names else f"<{node.tag}>")
    return "".join(tags)


def vague_links(
    texts: Sequence[str], targets: Sequence[int], may_count: Callable[[int], bool]
) -> list[int]:
    """By number, those whose text is a stock phrase, or leads to several of the page's targets.

    That tells "Read more" from "Next" in any language. A target is left out if another link on the
    page has a better text for it.
    """
    distinct = set(texts)
    suspects = set(compress(distinct, map(_STOCK_PHRASES.__contains__, _phrases(distinct))))
    if len(texts) - len(distinct) >= FEWEST_TARGETS - 1:
        counts = Counter([text for text, _ in set(zip(texts, targets, strict=True))])
        suspects.update(
            t for t, count in counts.items() if count >= FEWEST_TARGETS and _is_terse(t)
        )
    if not suspects:
        return []
    named = {to for text, to in zip(texts, targets, strict=True) if text and text not in suspects}
    return [
        number
        for number, text in enumerate(texts)
        if text in suspects and targets[number] not in named and may_count(number)
    ]


def _is_terse(text: str) -> bool:
    """Those with digits are page numbers, dates and prices."""
    return 0 < len(phrase(text)) <= _MAX_VAGUE and not _DIGITS.search(text)


def _phrases(texts: Iterable[str]) -> Iterator[str]:
    return map(str.strip, map(str.lower, texts), repeat(_ORNAMENTS))


def phrase(text: str) -> str:
    """Without letter case, and without the arrows and dots around its words."""
    return " ".join((next(_phrases([text])) or text).split())


def is_stock_phrase(text: str) -> bool:
    return phrase(text) in _STOCK_PHRASES
