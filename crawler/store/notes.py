"""The small documents in a state file, as JSON. Add fields with defaults; rename none."""

from typing import ClassVar, Literal

from msgspec import Struct


class Note(Struct, kw_only=True):
    stored_as: ClassVar[str]  # its name in the file, which the SQL views use too


class CrawlNote(Note, kw_only=True):
    """The latest crawl. Times are seconds since the epoch."""

    stored_as = "CrawlNote"

    number: int
    site: str
    copy: str | None = None  # the address that stood in for the site
    is_folder: bool = False  # a folder did
    stripped: tuple[str, ...] = ()  # the user's --strip-param
    settings: dict[str, str]  # a hash for each setting that shapes a crawl
    robots_txt: bytes = b""
    robots_hash: str = ""
    started_at: int
    progressed_at: int
    revised_from: int | None = None  # when the crawl ended whose answers it took over
    # "crawled" awaits publishing; "closed" has been published, held back or found empty.
    phase: Literal["crawling", "crawled", "closed"] = "crawling"
    is_audited: bool = False
    is_seeded: bool = False
    is_rationed: bool = False  # by --budget, which the next three are for
    spent: int = 0  # requests
    previous_start: int = 0  # of the crawl before
    has_kept_unlinked: bool = False
    content_recipe: int = 0
    rules: int = 0  # the RULES_VERSION of the release that began it
    not_found: int | None = None
    certificate_expires_at: int | None = None
    # Addresses that answered 404, each with its text: the probe, and the first few of the site's.
    missing_page: tuple[str, bytes] | None = None
    missing_pages: list[tuple[str, bytes]] = []
    error_texts: list[int] = []  # the likenesses of texts that replaced many pages at once
    stand_ins: list[str] = []  # pages that many others redirect to for the time being
    traps: list[tuple[str, str, str]] = []  # kind, pattern, advice
    earlier_traps: list[tuple[str, str, str]] = []  # those of the last crawl that ended
    known_size: int = 0  # requests; 0 if nothing tells how large the site is

    @property
    def asked_until(self) -> int:
        """No revision makes its answers any younger."""
        return self.revised_from or self.progressed_at


class PublishNote(Note, kw_only=True):
    """The published sitemap."""

    stored_as = "PublishNote"

    settings: dict[str, str] | None = None  # of the crawl behind it, if that was ours
    rules: int = 0  # likewise
    omitted: tuple[str, ...] = ()  # its --omit
    files_stamp: str = ""  # tells whether something else has touched the files since
    owned: list[str] = []
    hook_is_due: bool = False
    has_backlog: bool = False  # --budget has yet to reach pages that are no news
    is_foreign: bool = False  # another tool wrote the files


class SampleNote(Note, kw_only=True):
    """The shares of their samples that published crawls dropped, by verdict."""

    stored_as = "SampleNote"

    usual: dict[str, float] = {}
    # Drops that were let through, with the crawl. The pages that it did not fetch have yet to go.
    accepted: dict[str, tuple[float, int]] = {}


class EarlierPublishNote(PublishNote, kw_only=True):
    """The sitemap that a rollback leads to."""

    stored_as = "EarlierPublishNote"

    replaced_by: int  # a crawl's number
    sample: SampleNote | None = None


class SitemapsNote(Note, kw_only=True):
    """The last search for sitemaps that robots.txt does not name."""

    stored_as = "SitemapsNote"

    start: str = ""
    searched_at: int = 0
    found: list[str] = []
