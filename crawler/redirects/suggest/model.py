"""The pages on both sides of a move, and what is suggested for each old one."""

from collections.abc import Sequence
from enum import StrEnum

from msgspec import Struct

from crawler.redirects.suggest.names import Words


class Page(Struct, gc=False):
    url: str
    title: str
    phrases: Sequence[int]
    title_words: Words
    path_words: Words
    slug: Words
    is_home: bool
    # When an old page was lost, or a new one first seen. A page from before the loss is no move.
    at: float


class Confidence(StrEnum):
    HIGH = "high"
    MEDIUM = "medium"
    NONE = "none"


class Suggestion(Struct, gc=False):
    old_url: str
    new_url: str | None
    confidence: Confidence
    reason: str
    old_title: str
    new_title: str | None = None
    alternative: str | None = None  # the nearest page that was not chosen
