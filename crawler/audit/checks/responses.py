"""Links and pages that do not answer as they should."""

from collections.abc import Iterator

from crawler.audit.check import Audited, Hit, Section
from crawler.extras.audit import Severity
from crawler.records import Seed, Verdict
from crawler.settings.audit import Audit
from crawler.store.audit.links import source_ids
from crawler.store.audit.pages import Page, pages

section = Section("Responses")


@section.site(
    "broken-link",
    Severity.ERROR,
    "Broken link",
    why="Visitors and search engines reach an error instead of a page.",
    fix="Correct or remove the link on each source page, or redirect the address.",
)
def broken_link(site: Audited) -> Iterator[Hit]:
    for page in pages(site.store, [Verdict.CLIENT_ERROR]):
        if page.inlinks or page.seed >= Seed.USER:
            yield Hit(page.id, page.evidence, source_ids(site.store, page.id))


@section.page(
    "slow-page",
    Severity.NOTE,
    "Slow page",
    why="Visitors leave, and search engines crawl less of a slow site.",
    fix="Cache the page, or find what the server waits for.",
)
def slow_page(page: Page, limits: Audit) -> str | None:
    return f"{page.seconds:.1f} s" if (page.seconds or 0) > limits.slow_page_time else None
