"""What a sitemap says about a page: the model shared by writing, reading and checking."""

from dataclasses import dataclass
from datetime import date, datetime


@dataclass(frozen=True, slots=True)
class Alternate:
    """One language version of a page."""

    hreflang: str
    url: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Video:
    """A video on a page. Engines need the first three fields and one of the two addresses."""

    title: str
    description: str
    thumbnail_url: str
    content_url: str | None = None
    player_url: str | None = None
    seconds: int | None = None
    published: datetime | date | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class News:
    """What a news sitemap needs to know about an article."""

    publication: str
    language: str
    title: str
    published: datetime | date


# Not frozen: that would triple the cost of making one, and callers make millions.
@dataclass(slots=True)
class Entry:
    """One page. A time without a zone is taken as UTC."""

    url: str
    lastmod: datetime | date | None = None
    title: str | None = None
    first_seen: datetime | None = None
    priority: float | None = None
    changefreq: str | None = None
    alternates: tuple[Alternate, ...] = ()
    images: tuple[str, ...] = ()
    videos: tuple[Video, ...] = ()
    news: News | None = None
