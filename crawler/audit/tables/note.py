"""Which crawl the audit's tables hold, and how they were made."""

from msgspec import Struct, field

from crawler.settings.audit import Audit
from crawler.store.database import Store
from crawler.store.notes import CrawlNote, Note


class CheckTally(Struct, frozen=True):
    findings: int
    pages: int  # distinct pages among their sources
    clicks: int | None = None  # of the pages at stake, if Search Console shows any


class AuditNote(Note, kw_only=True):
    stored_as = "AuditNote"

    crawl: int
    settings: Audit  # stored under its config keys, which never change; without `report`
    engines: tuple[str, ...]
    version: str = ""  # of the sitecomb that filled the tables; empty until they are complete
    columns: tuple[str, ...] = ()  # the names of --extract, in the user's order
    tallies: dict[str, CheckTally] = field(default_factory=dict)  # of the checks that ran, by rank
    unchecked: dict[str, str] = field(default_factory=dict)  # could not run or had nothing to test
    gathered_for: tuple[str, ...] = ()  # the checks of the release that read the pages

    @property
    def known_checks(self) -> tuple[str, ...]:
        """The first release stored no `gathered_for`."""
        return self.gathered_for or tuple(self.tallies)

    @property
    def passed(self) -> list[str]:
        clean = (name for name, tally in self.tallies.items() if not tally.findings)
        return [name for name in clean if name not in self.unchecked]


def current_note(store: Store) -> AuditNote | None:
    """None unless the latest crawl has been, or is being, audited."""
    crawl, note = store.load(CrawlNote), store.load(AuditNote)
    return note if crawl and note and note.crawl == crawl.number else None
