"""What a check is, and what it is given."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from crawler.audit.facts.elements import Elements
from crawler.audit.tables.pages import Page
from crawler.model import VERDICT_LABELS, Severity, Verdict
from crawler.page.headers import HTML_TYPES
from crawler.page.parsed import ParsedPage
from crawler.settings.audit import Audit
from crawler.store.database import Store
from crawler.store.notes import CrawlNote


@dataclass(frozen=True, eq=False)
class AuditedSite:
    """A finished crawl, with the settings that its audit goes by."""

    store: Store
    crawl: CrawlNote
    settings: Audit
    engines: tuple[str, ...]


class Hit(NamedTuple):
    """One finding. Its subject is a URL's id, or any text."""

    subject: int | str
    detail: str
    sources: Sequence[int] = ()  # the pages to edit


ERROR, WARNING, NOTE = Severity.ERROR, Severity.WARNING, Severity.NOTE
AUDIT, CHECK_EXTERNAL = "--audit", "--check-external"
BROKEN = (Verdict.CLIENT_ERROR, Verdict.SERVER_ERROR, Verdict.NO_RESPONSE, Verdict.SOFT_404)

PageTest = Callable[[Page, Audit], str | None]
SiteTest = Callable[[AuditedSite], Iterable[Hit]]
FactReader = Callable[[ParsedPage, Elements], object]


@dataclass(frozen=True)
class Check:
    """One kind of finding, with its wording. It reads only the store, never the network.

    It has one of the two tests. `on_page` is shown each page for which `is_content`.
    """

    id: str
    severity: Severity
    title: str
    why: str
    fix: str
    needs: str = ""  # the flag without which it has nothing to go by
    on_page: PageTest | None = None
    on_site: SiteTest | None = None


def is_content(page: Page) -> bool:
    """Whether search engines will judge the page by the HTML that we read."""
    is_listed = page.verdict is Verdict.LISTED and page.status == 200
    return is_listed and page.content_type in HTML_TYPES and not page.is_app_shell


def outcome(page: Page) -> str:
    """What became of a URL, in words."""
    word = "of" if page.verdict is Verdict.DUPLICATE else "to"
    leads = f" {word} {page.target}" if page.target else ""
    return f"{VERDICT_LABELS[page.verdict]}{leads} ({page.evidence})"


class CheckGroup:
    """Checks on one theme, and the facts that only they need. Its methods are decorators."""

    def __init__(self, heading: str) -> None:
        self.heading = heading
        self.checks: list[Check] = []
        self.facts: dict[str, FactReader] = {}

    def fact(self, field: str) -> Callable[[FactReader], FactReader]:
        """Under --audit the function reads each HTML page, and fills that field of `Details`."""
        return lambda read: self.facts.setdefault(field, read)

    def page(
        self, check_id: str, severity: Severity, title: str, *, why: str, fix: str, needs: str = ""
    ) -> Callable[[PageTest], PageTest]:
        def add(test: PageTest) -> PageTest:
            self.checks.append(Check(check_id, severity, title, why, fix, needs, on_page=test))
            return test

        return add

    def site(
        self, check_id: str, severity: Severity, title: str, *, why: str, fix: str, needs: str = ""
    ) -> Callable[[SiteTest], SiteTest]:
        def add(test: SiteTest) -> SiteTest:
            self.checks.append(Check(check_id, severity, title, why, fix, needs, on_site=test))
            return test

        return add
