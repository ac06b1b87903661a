"""The language versions that listed pages declare, in their HTML or their headers."""

from collections.abc import Iterator

from crawler.audit.check import AUDIT, ERROR, WARNING, AuditedSite, CheckGroup, Hit, outcome
from crawler.audit.tables import queries
from crawler.audit.tables.pages import Page, page_by_id, page_by_url, url_of
from crawler.audit.tabulate import Topic
from crawler.model import Rule, Verdict
from crawler.settings.audit import Audit
from crawler.urls.identity import identity
from sitemap_writer.hreflang import hreflang_problem

group = CheckGroup("hreflang")

# These say nothing against a version: it lies elsewhere, or the user left it out.
_UNJUDGED = (Verdict.LISTED, Verdict.EXTERNAL, Verdict.EXCLUDED, Verdict.QUEUED)


def _named(page: Page) -> set[str]:
    return {identity(url) for _, url in page.details.hreflang}


def _is_fallback_redirect(site: AuditedSite, target: Page, source: int) -> bool:
    """An x-default may be a page that sends each visitor on to their language."""
    page = page_by_id(site.store, source)
    versions = page.details.hreflang if page else ()
    codes = {code.lower() for code, url in versions if identity(url) == identity(target.url)}
    return target.verdict is Verdict.REDIRECTED and codes == {"x-default"}


@group.site(
    "hreflang-invalid",
    ERROR,
    "Invalid hreflang code",
    why="Engines ignore a version whose code they do not know.",
    fix="Write a language and an optional region, such as en or en-GB, or x-default.",
    needs=AUDIT,
)
def hreflang_invalid(site: AuditedSite) -> Iterator[Hit]:
    for code, sources in queries.groups(site.store, Topic.HREFLANG_CODE):
        if problem := hreflang_problem(code):
            yield Hit(f'hreflang="{code}"', problem, sources)


@group.page(
    "hreflang-conflict",
    ERROR,
    "One hreflang code for several URLs",
    why="Engines cannot tell which of them to show for that language.",
    fix="Name one URL for each code.",
    needs=AUDIT,
)
def hreflang_conflict(page: Page, limits: Audit) -> str | None:
    first: dict[str, str] = {}
    for code, url in page.details.hreflang:
        if (other := first.setdefault(code.lower(), identity(url))) != identity(url):
            return f"{code} names both {other} and {url}"
    return None


@group.page(
    "hreflang-no-self",
    WARNING,
    "hreflang without the page itself",
    why="Each version must name itself as well as the others, or engines may ignore the set.",
    fix="Add a link with the page's own language and address.",
    needs=AUDIT,
)
def hreflang_no_self(page: Page, limits: Audit) -> str | None:
    is_absent = page.details.hreflang and identity(page.url) not in _named(page)
    return "None of its hreflang links names it" if is_absent else None


@group.site(
    "hreflang-no-return",
    WARNING,
    "hreflang that is not returned",
    why="Engines take two pages for versions of each other only if each names the other.",
    fix="Add the missing links to the page, or stop naming it on the others.",
    needs=AUDIT,
)
def hreflang_no_return(site: AuditedSite) -> Iterator[Hit]:
    for url, sources in queries.groups(site.store, Topic.HREFLANG):
        target = page_by_url(site.store, url)
        if target and target.verdict is Verdict.LISTED and target.status == 200:
            named = _named(target)
            urls = (url_of(site.store, source) for source in sources)
            if unnamed := [each for each in urls if identity(each) not in named]:
                more = f" and {len(unnamed) - 3:,} more" if len(unnamed) > 3 else ""
                yield Hit(
                    target.id, f"It does not name {', '.join(unnamed[:3])}{more}", [target.id]
                )


@group.site(
    "hreflang-not-indexable",
    WARNING,
    "hreflang to a page that cannot be indexed",
    why="A version that fails, redirects, is noindexed or has another canonical is ignored.",
    fix="Name the version's final, canonical address, or remove the link.",
    needs=AUDIT,
)
def hreflang_not_indexable(site: AuditedSite) -> Iterator[Hit]:
    for url, sources in queries.groups(site.store, Topic.HREFLANG):
        target = page_by_url(site.store, url)
        if target and (target.verdict not in _UNJUDGED or target.rule is Rule.OTHER_SCHEME):
            at_fault = [each for each in sources if not _is_fallback_redirect(site, target, each)]
            if at_fault:
                yield Hit(target.id, outcome(target), at_fault)
