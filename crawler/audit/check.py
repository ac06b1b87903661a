"""What a check is, and what it is given."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, NotRequired, TypedDict, Unpack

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

    @property
    def is_live(self) -> bool:
        """Whether the site's own server answered, and no copy or folder in its place."""
        return not (self.crawl.copy or self.crawl.is_folder)


class Hit(NamedTuple):
    """One finding. Its subject is a URL's id, or any text."""

    subject: int | str
    detail: str
    sources: Sequence[int] = ()  # the pages to edit
    is_folded: bool = False  # it stands for a finding on each of them


ERROR, WARNING, NOTE = Severity.ERROR, Severity.WARNING, Severity.NOTE
AUDIT, CHECK_EXTERNAL = "--audit", "--check-external"
BROKEN = (Verdict.CLIENT_ERROR, Verdict.SERVER_ERROR, Verdict.NO_RESPONSE, Verdict.SOFT_404)

PageTest = Callable[[Page, Audit], str | None]
SiteTest = Callable[[AuditedSite], Iterable[Hit]]
MarkupTest = Callable[[ParsedPage, Elements], str | None]
FactReader = Callable[[ParsedPage, Elements], object]


class Material(NamedTuple):
    """What a check tests. With none, the check has not passed: it is "not checked"."""

    lack: str  # in words, such as "no page has hreflang"
    is_there: Callable[[AuditedSite], object]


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
    tests: Material | None = None  # by default, the listed HTML pages
    is_optional: bool = False  # a matter of taste, which runs only if asked for
    gist: str = ""  # what a template does wrong, where each page's finding has its own detail
    on_page: PageTest | None = None
    on_site: SiteTest | None = None


class _Described(TypedDict):
    why: str
    fix: str
    needs: NotRequired[str]
    tests: NotRequired[Material]
    is_optional: NotRequired[bool]
    gist: NotRequired[str]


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
        self.markup_tests: dict[str, MarkupTest] = {}

    def fact(self, field: str) -> Callable[[FactReader], FactReader]:
        """Under --audit the function reads each HTML page, and fills that field of `Details`."""
        return lambda read: self.facts.setdefault(field, read)

    def markup(
        self, check_id: str, severity: Severity, title: str, **described: Unpack[_Described]
    ) -> Callable[[MarkupTest], MarkupTest]:
        """A page test that runs in the worker, on the HTML and the headers, so it needs no fact."""
        described["needs"] = AUDIT
        self.page(check_id, severity, title, **described)(
            lambda page, _: page.details.faults.get(check_id)
        )
        return lambda test: self.markup_tests.setdefault(check_id, test)

    def page(
        self, check_id: str, severity: Severity, title: str, **described: Unpack[_Described]
    ) -> Callable[[PageTest], PageTest]:
        def add(test: PageTest) -> PageTest:
            self.checks.append(Check(check_id, severity, title, on_page=test, **described))
            return test

        return add

    def site(
        self, check_id: str, severity: Severity, title: str, **described: Unpack[_Described]
    ) -> Callable[[SiteTest], SiteTest]:
        def add(test: SiteTest) -> SiteTest:
            self.checks.append(Check(check_id, severity, title, on_site=test, **described))
            return test

        return add
