"""The small documents in a state file, stored by class name. Add fields; rename nothing."""

from typing import Literal

from msgspec import Struct


class CrawlNote(Struct, kw_only=True):
    """The latest crawl. Times are seconds since the epoch."""

    number: int
    site: str
    copy: str | None = None  # the address that stood in for the site
    stripped: tuple[str, ...] = ()  # the user's --strip-param
    settings: dict[str, str]  # a hash for each setting that shapes a crawl
    robots_txt: bytes = b""
    robots_hash: str = ""
    started_at: int
    progressed_at: int
    # "crawled" awaits publishing; "closed" has been published, held back or found empty.
    phase: Literal["crawling", "crawled", "closed"] = "crawling"
    is_audited: bool = False
    is_seeded: bool = False
    content_recipe: int = 0
    not_found: int | None = None
    traps: list[tuple[str, str, str]] = []  # kind, pattern, advice


class PublishNote(Struct, kw_only=True):
    """The published sitemap."""

    settings: dict[str, str] | None = None  # of the crawl behind it, if that was ours
    files_stamp: str = ""  # tells whether something else has touched the files since
    owned: list[str] = []
    hook_is_due: bool = False
