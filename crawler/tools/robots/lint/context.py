"""What the caller learnt while it got the file. All of it is optional."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class SitemapOutcome:
    """How fetching the address on a Sitemap line ended, after any redirects."""

    status: int | None  # None for no answer
    problem: str = ""  # why there was no answer, or why the body is not a sitemap


@dataclass(frozen=True, slots=True)
class Context:
    """What is known of a robots.txt beside its bytes, so that the lint itself does no I/O."""

    url: str | None = None  # the address that was asked for, before any redirects
    path: str | None = None  # for a local file
    status: int | None = 200  # the last status; None for no answer
    content_type: str | None = None
    sitemaps: Mapping[str, SitemapOutcome] = field(default_factory=dict)  # by value as written
