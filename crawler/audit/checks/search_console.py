"""The crawl against Search Console's exports, and the pages that only imported files name."""

from collections.abc import Iterator
from itertools import islice

from crawler.audit import folding
from crawler.audit.check import (
    BROKEN,
    NOTE,
    WARNING,
    AuditedSite,
    CheckGroup,
    Hit,
    Material,
    outcome,
)
from crawler.audit.materials import in_store
from crawler.audit.tables.pages import Page, pages_where
from crawler.audit.tables.redirects import follow
from crawler.model import Rule, Seed, Verdict
from crawler.store.crawls import has_imports
from crawler.store.database import Store
from crawler.text import counted
from crawler.traffic.account import INDEXED, Account, Accounts
from crawler.traffic.orphans import Source, unmet_pages

group = CheckGroup("Search Console")

_MOST_UNCHECKED = 1_000
_NOT_CHECKED = "not yet requested, so it may be gone or redirect"
_CLICKS = in_store(
    "no Search Console export with clicks is imported",
    "SELECT 1 FROM search_figures WHERE clicks NOT NULL",
)
_CLICKED = "v.id IN (SELECT id FROM search_figures CROSS JOIN urls USING (key) WHERE clicks)"
_NOT_LISTED = f"(v.verdict != '{Verdict.LISTED}' OR v.rule = '{Rule.GRACE}')"


def _clicked(store: Store, condition: str) -> Iterator[tuple[Page, str]]:
    """Each such page with clicks, and those in words."""
    accounts = Accounts(store)
    for page in pages_where(store, f"{_CLICKED} AND {condition}", imported=True):
        yield page, counted(accounts.of(page.url).clicks or 0, "click")


def _way(page: Page, end: Page) -> str:
    return "" if end is page else f"redirects to {end.url}: "


def _is_broken(page: Page) -> bool:
    if page.status == 429 or page.rule in (Rule.CHALLENGE, Rule.TOO_LARGE):
        return False  # which tells of the crawler, and not of what visitors get
    if page.rule in (Rule.GRACE, Rule.UNLINKED):
        is_linked = page.rule is Rule.GRACE and page.seed is not Seed.FORMER
        return is_linked or page.status not in (None, 200)
    return page.verdict in BROKEN or (page.verdict is Verdict.REDIRECTED and page.target is None)


@group.site(
    "clicked-broken",
    WARNING,
    "Page with clicks that is now broken",
    why="Visitors from search reach an error, and the page will lose its place in the results.",
    fix="Restore the page, or redirect its address to the nearest one that is live.",
    tests=_CLICKS,
)
def clicked_broken(site: AuditedSite) -> Iterator[Hit]:
    for page, clicks in _clicked(site.store, _NOT_LISTED):
        chain = follow(site.store, page)
        if chain.is_loop:
            yield Hit(page.id, f"{clicks}; it redirects without end", [page.id])
        elif _is_broken(end := chain.final):
            yield Hit(page.id, f"{clicks}; {_way(page, end)}{end.evidence}", [page.id])


@group.site(
    "clicked-noindex",
    WARNING,
    "Page with clicks that engines are now told to keep out of",
    why="A noindex or a rule in robots.txt will cost it those clicks.",
    fix="Remove the noindex or the rule, unless the page is meant to leave search.",
    tests=_CLICKS,
)
def clicked_noindex(site: AuditedSite) -> Iterator[Hit]:
    for page, clicks in _clicked(site.store, _NOT_LISTED):
        end = follow(site.store, page).final
        if end.verdict in (Verdict.NOINDEX, Verdict.BLOCKED):
            yield Hit(page.id, f"{clicks}; {_way(page, end)}{outcome(end)}", [page.id])


@group.site(
    "clicked-canonicalised",
    NOTE,
    "Page with clicks that names another as canonical",
    why="Google shows this page and not its canonical, unless the canonical is new.",
    fix="If the two pages differ, make this one its own canonical. If not, link only to the other.",
    tests=_CLICKS,
)
def clicked_canonicalised(site: AuditedSite) -> Iterator[Hit]:
    for page, clicks in _clicked(site.store, f"v.verdict = '{Verdict.CANONICALISED}'"):
        yield Hit(page.id, f"{clicks}; its canonical is {page.target}", [page.id])


def _knows_all_links(site: AuditedSite) -> bool:
    limits = Rule.MAX_URLS, Rule.MAX_DEPTH, Rule.BUDGET
    return bool(
        site.crawl.phase == "closed"
        and site.store.value("SELECT 1 FROM visits WHERE followed")
        and not site.store.value("SELECT 1 FROM visits WHERE rule IN (?, ?, ?)", *limits)
    )


_CLICKS_AND_LINKS = Material(
    "it needs imported clicks and a crawl of the whole site",
    lambda site: _CLICKS.is_there(site) and _knows_all_links(site),
)
_IMPORTS_AND_LINKS = Material(
    "it needs imported files and a crawl of the whole site",
    lambda site: has_imports(site.store) and _knows_all_links(site),
)


@group.site(
    "clicked-unlinked",
    WARNING,
    "Page with clicks that no link leads to",
    why="Without links from the site, it will slip down the results.",
    fix="Link to it, or redirect it to the page that took its place.",
    tests=_CLICKS_AND_LINKS,
)
def clicked_unlinked(site: AuditedSite) -> Iterator[Hit]:
    """One that another tool's sitemap lists is a `sitemap-orphan`."""
    if not _CLICKS_AND_LINKS.is_there(site):
        return
    has_lost_links = f"seed = {Seed.FORMER:d} AND v.rule = '{Rule.GRACE}'"
    condition = (
        f"(v.rule = '{Rule.UNLINKED}' OR {has_lost_links}) AND coalesce(v.status, 200) = 200"
    )
    for page, clicks in _clicked(site.store, condition):
        yield Hit(page.id, clicks, [page.id])
    for orphan in unmet_pages(site.store, site.crawl.site, site.crawl.stripped):
        if not orphan.clicks:
            return  # those with clicks come first
        yield Hit(orphan.url, f"{counted(orphan.clicks, 'click')}; {_NOT_CHECKED}")


def _known_from(account: Account) -> str:
    signs = [counted(account.impressions, "impression")] if account.impressions else []
    signs += [f"in Search Console: {account.index_status}"] if account.index_status else []
    if visits := sum(bot.visits for bot in account.bots.values()):
        signs.append(f"{counted(visits, 'visit')} by bots")
    return ", ".join(signs) or "Imported files lead to it"


@group.site(
    "imported-orphan",
    NOTE,
    "Orphan page that only Search Console or the logs know",
    why="Engines know the page, but no link or sitemap leads to it.",
    fix="Link to it if it is wanted. If not, redirect it or answer 410.",
    tests=_IMPORTS_AND_LINKS,
)
def imported_orphan(site: AuditedSite) -> Iterator[Hit]:
    if not _IMPORTS_AND_LINKS.is_there(site):
        return
    store, accounts = site.store, Accounts(site.store)
    condition = f"seed = {Seed.IMPORTED:d} AND v.rule = '{Rule.UNLINKED}' AND NOT {_CLICKED}"
    for page in pages_where(store, condition, imported=True):
        yield Hit(page.id, _known_from(accounts.of(page.url)), [page.id])
    unchecked = (
        orphan.url
        for orphan in unmet_pages(store, site.crawl.site, site.crawl.stripped)
        if not orphan.clicks and orphan.source is not Source.OTHER_STATUS
    )
    for url in islice(unchecked, _MOST_UNCHECKED):
        yield Hit(url, f"{_known_from(accounts.of(url))}; {_NOT_CHECKED}")
    if more := sum(1 for _ in unchecked):
        yield Hit(f"{counted(more, 'more URL')}", "Raise --max-orphans to have them checked")


@group.site(
    "not-indexed",
    WARNING,
    "Listed page that Google did not index, or warns of",
    why="Search Console gives a reason against the page, though the crawl finds it indexable.",
    fix="Deal with the reason. If that is done, choose Validate Fix in Search Console.",
    tests=in_store(
        "no Search Console export of pages that are not indexed is imported",
        "SELECT 1 FROM index_statuses WHERE status != ?",
        INDEXED,
    ),
)
def not_indexed(site: AuditedSite) -> Iterator[Hit]:
    rows = site.store.sql.execute(
        """SELECT s.status, group_concat(id) FROM index_statuses s CROSS JOIN urls USING (key)
           CROSS JOIN visits USING (id) WHERE s.status != ? AND verdict = ? AND rule != ?
           GROUP BY s.status""",
        (INDEXED, Verdict.LISTED, Rule.GRACE),
    )
    for reason, listed in rows:
        if len(ids := sorted(map(int, listed.split(",")))) >= folding.FEWEST_IN_CONTENT:
            yield folding.as_one(site, reason, ids)
        else:
            yield from (Hit(page, reason, [page]) for page in ids)
