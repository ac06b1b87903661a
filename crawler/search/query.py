"""What is searched for, and where a page has it."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from crawler.page.content.main_text import without_images
from crawler.page.content.text import BREAK, unpack_text
from crawler.page.kept_html import unpack_html
from crawler.search.phrases import INVISIBLE

_MAX_EXCERPTS = 10
_REACH = 50  # characters on each side of a match
_MAX_MATCH = 200


class Excerpt(NamedTuple):
    before: str
    match: str
    after: str


class Matches(NamedTuple):
    total: int
    excerpts: list[Excerpt]  # of the first few


@dataclass(frozen=True)
class Query:
    """Call it with what is stored of a page. It may never end, unless it is a phrase."""

    # Each under what a text must contain for it to match.
    expressions: Mapping[str, re.Pattern[str]]
    is_phrase: bool
    in_source: bool
    lacks: bool

    def __call__(self, packed: bytes) -> Matches | None:
        """None unless the page is to be listed."""
        if self.lacks:
            has_it = any(each.search(t) for t in self._texts(packed) for each in self._fitting(t))
            return None if has_it else Matches(0, [])
        total, excerpts = 0, list[Excerpt]()
        for text in self._texts(packed):
            for start, end in self._spans(text):
                total += 1
                if total <= _MAX_EXCERPTS:
                    excerpts.append(_excerpt(text, start, end))
        return Matches(total, excerpts) if total else None

    def _texts(self, packed: bytes) -> list[str]:
        if self.in_source:
            return [unicodedata.normalize("NFC", unpack_html(packed).decode(errors="replace"))]
        page = unpack_text(packed)
        body = without_images(page.body)
        texts = [unicodedata.normalize("NFC", each) for each in (page.title, body)]
        return texts if self.is_phrase else [_tidy(each) for each in texts]

    def _fitting(self, text: str) -> list[re.Pattern[str]]:
        return [each for needed, each in self.expressions.items() if needed in text]

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        spans = (match.span() for each in self._fitting(text) for match in each.finditer(text))
        reached = 0
        for start, end in sorted(spans):
            if start >= reached:
                reached = end
                yield start, end


def _tidy(text: str) -> str:
    for invisible in INVISIBLE:
        text = text.replace(invisible, "")
    return " ".join(text.replace(BREAK, " ").split())


def _excerpt(text: str, start: int, end: int) -> Excerpt:
    far = 8 * _REACH  # indentation takes up much of it
    # The dots keep a space beside the match from being trimmed.
    before = _tidy(f"{text[max(0, start - far) : start]}.")[:-1]
    after = _tidy(f".{text[end : end + far]}")[1:]
    match = _tidy(f".{text[start : min(end, start + far)]}.")[1:-1]
    if len(before) > _REACH or start > far:
        before = before[-_REACH:]
        before = "…" + before[before.find(" ", 0, _REACH // 2) + 1 :]
    if len(match) > _MAX_MATCH or end - start > far:
        return Excerpt(before, match[:_MAX_MATCH], "…")
    if len(after) > _REACH or end + far < len(text):
        cut = after.rfind(" ", _REACH // 2, _REACH + 1)
        after = after[: cut if cut > 0 else _REACH] + "…"
    return Excerpt(before, match, after)
