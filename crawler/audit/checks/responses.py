"""Links and pages that do not answer as they should."""

from collections.abc import Iterator

from crawler.audit import folding, materials
from crawler.audit.check import AUDIT, ERROR, NOTE, WARNING, AuditedSite, CheckGroup, Hit, Material
from crawler.audit.facts.fragments import is_missing, place_named
from crawler.audit.tables import queries
from crawler.audit.tables.links import source_ids
from crawler.audit.tables.pages import Page, page_by_id, pages, pages_where
from crawler.audit.tables.redirects import follow, redirects
from crawler.audit.tables.responses import response
from crawler.audit.tabulate import Topic
from crawler.engine.workers.cookies import TEMPORARY_REDIRECTS
from crawler.model import SCRIPT_REDIRECT, Rule, Seed, Verdict
from crawler.page.headers import HTML_TYPES
from crawler.store.database import Store

group = CheckGroup("Responses")

_DENIALS = (401, 403, 407, 429)
_HTML = materials.in_store(
    "no HTML page answered", "SELECT 1 FROM audit_pages WHERE instr(content_type, 'html')"
)
_HTTPS = Material("the site is not on https", lambda site: site.crawl.site.startswith("https:"))


def _at(site: AuditedSite, page: Page, detail: str) -> Hit:
    """A finding whose sources are the pages that link to `page`."""
    return Hit(page.id, detail, source_ids(site.store, page.id))


def _is_linked_or_seeded(page: Page) -> bool:
    return page.inlinks > 0 or page.seed >= Seed.USER


def _is_denied(page: Page) -> bool:
    return page.status in _DENIALS or page.rule is Rule.CHALLENGE


def _is_gone(page: Page) -> bool:
    leads_nowhere = page.verdict is Verdict.REDIRECTED and page.target is None
    return leads_nowhere or (page.verdict is Verdict.CLIENT_ERROR and not _is_denied(page))


def _failing(store: Store) -> Iterator[Page]:
    """Those that gave an error or no usable answer, in their grace period or not."""
    condition = "v.status >= 400 OR v.verdict = ? OR (v.rule = ? AND v.seed != ?)"
    return pages_where(store, condition, Verdict.NO_RESPONSE, Rule.GRACE, Seed.FORMER)


@group.site(
    "broken-link",
    ERROR,
    "Broken link",
    why="Visitors and search engines reach an error instead of a page, at once or after redirects.",
    fix="Correct or remove the link on each source page, or redirect the address to a live page.",
    tests=materials.REQUESTS,
)
def broken_link(site: AuditedSite) -> Iterator[Hit]:
    for page in pages(site.store, [Verdict.CLIENT_ERROR, Verdict.REDIRECTED]):
        if _is_linked_or_seeded(page) and _is_gone(end := follow(site.store, page).final):
            way = "" if end is page else f"Redirects to {end.url}: "
            yield _at(site, page, way + end.evidence)


@group.site(
    "server-error",
    ERROR,
    "Server error",
    why="The page kept answering 5xx. Search engines crawl less, and in time they drop it.",
    fix="Look the request up in the server's log. If the page is gone, answer 404 or 410.",
    tests=materials.REQUESTS,
)
def server_error(site: AuditedSite) -> Iterator[Hit]:
    for page in _failing(site.store):
        if (page.status or 0) >= 500 and not _is_denied(page):
            yield _at(site, page, page.evidence)


@group.site(
    "no-response",
    ERROR,
    "No response",
    why="The request timed out or broke, or the answer was unreadable, empty or an error screen.",
    fix="Open the page, and read the server's log. If it is merely slow, raise --timeout.",
    tests=materials.REQUESTS,
)
def no_response(site: AuditedSite) -> Iterator[Hit]:
    for page in _failing(site.store):
        if (page.status or 0) < 400 and page.rule not in (Rule.TOO_LARGE, Rule.CHALLENGE):
            yield _at(site, page, page.evidence)


@group.site(
    "access-denied",
    WARNING,
    "Access denied",
    why="A login, a firewall or a rate limit kept the crawler out, as it may search engines.",
    fix="Let crawlers in if the page is public. If it is not, disallow it in robots.txt.",
    tests=materials.REQUESTS,
)
def access_denied(site: AuditedSite) -> Iterator[Hit]:
    for page in filter(_is_denied, _failing(site.store)):
        yield _at(site, page, page.evidence)


@group.site(
    "link-to-redirect",
    NOTE,
    "Link to a redirect",
    why="Each redirect costs visitors a round trip, and breaks the link when it is retired.",
    fix="Link straight to the final address.",
    tests=materials.REQUESTS,
)
def link_to_redirect(site: AuditedSite) -> Iterator[Hit]:
    for each in redirects(site.store):
        if each.page.inlinks and not each.is_loop and not _is_gone(each.final):
            yield _at(site, each.page, f"Leads to {each.final.url} ({each.page.evidence})")


@group.site(
    "redirect-chain",
    WARNING,
    "Redirect chain",
    why="Every further hop slows the page, and search engines give up after a few.",
    fix="Redirect the first address straight to the last.",
    tests=materials.REQUESTS,
)
def redirect_chain(site: AuditedSite) -> Iterator[Hit]:
    for each in redirects(site.store):
        if _is_linked_or_seeded(each.page) and len(each.hops) > 1 and not each.is_loop:
            yield _at(site, each.page, " → ".join(each.urls))


@group.site(
    "redirect-loop",
    ERROR,
    "Redirect loop",
    why="The redirects never end, so nobody reaches a page.",
    fix="Find the two rules that undo each other, and remove one.",
    tests=materials.REQUESTS,
)
def redirect_loop(site: AuditedSite) -> Iterator[Hit]:
    for each in redirects(site.store):
        if _is_linked_or_seeded(each.page) and each.is_loop:
            yield _at(site, each.page, " → ".join(each.urls))


@group.site(
    "temporary-redirect",
    NOTE,
    "Temporary redirect",
    why="After a 302, 303 or 307, search engines may keep showing the old address.",
    fix="If the move is for good, answer 301 or 308.",
    tests=materials.REQUESTS,
)
def temporary_redirect(site: AuditedSite) -> Iterator[Hit]:
    for page in pages(site.store, [Verdict.REDIRECTED]):
        if page.status in TEMPORARY_REDIRECTS and page.target:
            yield _at(site, page, f"HTTP {page.status} to {page.target}")


def _redirects_in_pages(site: AuditedSite, *, by_script: bool) -> Iterator[Hit]:
    condition = "v.verdict = ? AND v.status = 200 AND target NOT NULL"
    for page in pages_where(site.store, condition, Verdict.REDIRECTED):
        if (page.evidence == SCRIPT_REDIRECT) is by_script:
            yield Hit(page.id, f"Leads to {page.target} ({page.evidence})", [page.id])


@group.site(
    "refresh-redirect",
    NOTE,
    "Redirect by meta refresh",
    why="The old page must load first, and with a delay engines may keep showing its address.",
    fix="Answer 301 instead, if the server can.",
    tests=materials.REQUESTS,
)
def refresh_redirect(site: AuditedSite) -> Iterator[Hit]:
    return _redirects_in_pages(site, by_script=False)


@group.site(
    "script-redirect",
    WARNING,
    "Redirect by JavaScript",
    why="A crawler that runs no scripts stays on the old page.",
    fix="Answer 301, or failing that use a meta refresh with no delay.",
    tests=_HTML,
)
def script_redirect(site: AuditedSite) -> Iterator[Hit]:
    return _redirects_in_pages(site, by_script=True)


@group.site(
    "soft-404",
    WARNING,
    "Soft 404",
    why="A missing page that answers 200 wastes crawling, and hides broken links.",
    fix="Answer 404 or 410 and correct the links. If the page is real, pass --allow for it.",
    tests=_HTML,
)
def soft_404(site: AuditedSite) -> Iterator[Hit]:
    return (_at(site, page, page.evidence) for page in pages(site.store, [Verdict.SOFT_404]))


@group.site(
    "missing-fragment",
    WARNING,
    "Link to a missing #fragment",
    why="The page has no element with that id, so visitors land at its top.",
    fix="Correct the fragment, or give the id to the place that is meant.",
    needs=AUDIT,
    tests=materials.LINKS,
)
def missing_fragment(site: AuditedSite) -> Iterator[Hit]:
    for subject, sources in queries.groups(site.store, Topic.DEAD_FRAGMENT):
        if place_named(subject[1:]):  # an earlier release may have read the page
            yield Hit(subject, "The linking page itself has no such place", sources)
    last_id, url, places = "", "", None
    for subject, sources in queries.groups(site.store, Topic.FRAGMENT):
        url_id, _, fragment = subject.partition("#")
        if url_id != last_id:
            last_id, (url, places) = url_id, _places(site, int(url_id))
        if places is not None and is_missing(places, fragment):
            yield Hit(f"{url}#{fragment}", "The page has no such place", sources)


def _places(site: AuditedSite, url_id: int) -> tuple[str, set[str] | None]:
    """A URL, and the ids on the page that it leads to if those are known."""
    page = page_by_id(site.store, url_id)
    if page is None:
        return "", None
    # Only an HTTP redirect passes the fragment on.
    end = page if page.status == 200 else follow(site.store, page).final
    is_page = end.verdict not in (Verdict.SOFT_404, Verdict.REDIRECTED)
    stored = (
        is_page and end.words is not None and not end.is_app_shell and response(site.store, end.id)
    )
    return page.url, set(stored.audit.places.split("\0")) if stored and stored.audit else None


@group.site(
    "slow-page",
    NOTE,
    "Slow page",
    why="It took over --slow-page-time to arrive. Visitors leave, and search engines crawl less.",
    fix="Cache the page, or find what the server waits for.",
    tests=materials.REQUESTS,
)
def slow_page(site: AuditedSite) -> Iterator[Hit]:
    limit = site.settings.slow_page_time
    slow = pages_where(site.store, "v.status = 200 AND seconds > ?", limit)
    times = {page.id: page.seconds for page in slow}
    if alike := folding.of_a_template(site, sorted(times)):
        yield folding.as_one(site, f"Nearly all such pages take over {limit:g} s", alike)
    for each in sorted(times.keys() - set(alike)):
        yield Hit(each, f"{times[each]:.2f} s", [each])


@group.site(
    "huge-page",
    WARNING,
    "Huge page",
    why="Its HTML is over --huge-page-bytes. It loads slowly, and engines read only its start.",
    fix="Split the page, or move inline data, styles and scripts into files.",
    tests=_HTML,
)
def huge_page(site: AuditedSite) -> Iterator[Hit]:
    condition = "v.rule = ? OR (SELECT size FROM audit_pages x WHERE x.id = v.id) > ?"
    for page in pages_where(site.store, condition, Rule.TOO_LARGE, site.settings.huge_page_bytes):
        if page.rule is Rule.TOO_LARGE:
            yield Hit(page.id, page.evidence, [page.id])
        elif page.content_type in HTML_TYPES:
            yield Hit(page.id, f"{page.size:,} bytes", [page.id])


@group.site(
    "http-link",
    WARNING,
    "Link to the site over http",
    why="The link leaves https, so it is open to tampering and at best costs a redirect.",
    fix="Write https:// in the link, or just the path.",
    tests=_HTTPS,
)
def http_link(site: AuditedSite) -> Iterator[Hit]:
    for page in pages_where(site.store, "v.rule = ?", Rule.OTHER_SCHEME):
        if page.inlinks and page.url.startswith("http:"):
            yield _at(site, page, f"Should be {page.target}")
