"""Every URL that the latest crawl met, with all that is known of it."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

import msgspec

from crawler.audit.facts.model import Details
from crawler.model import Rule, Seed, Verdict
from crawler.store.database import Store
from crawler.store.results import NOT_IMPORTED
from crawler.traffic.account import NO_ACCOUNT, Account, Accounts
from crawler.urls.identity import identity

_decode_details = msgspec.json.Decoder(Details).decode
_VERDICTS = {each.value: each for each in Verdict}
_RULES = {each.value: each for each in Rule}
_SEEDS = {each.value: each for each in Seed}
_PAGES = """
    SELECT v.verdict, v.rule, seed, coalesce(details, '{}'),
           v.id, u.url, v.evidence, target, t.url, coalesce(v.status, e.status), seconds, depth,
           parent, iif(v.verdict = 'listed', iif(c.id IS NULL, h.lastmod, c.lastmod), NULL),
           coalesce(p.content_type, e.content_type, ''), coalesce(p.size, e.size),
           coalesce(title, ''), description, h1, words, coalesce(meta_robots, ''),
           coalesce(x_robots_tag, ''), coalesce(canonical, ''),
           coalesce(inlinks, 0), coalesce(unique_inlinks, 0),
           coalesce(outlinks, 0), coalesce(unique_outlinks, 0),
           coalesce(external_outlinks, 0), coalesce(unique_external_outlinks, 0), link_score,
           coalesce(is_noindex, 0), coalesce(is_app_shell, 0)
    FROM visits v CROSS JOIN urls u ON u.id = v.id
    LEFT JOIN urls t ON t.id = target
    LEFT JOIN audit_pages p ON p.id = v.id LEFT JOIN audit_inlinks i ON i.id = v.id
    LEFT JOIN audit_scores s ON s.id = v.id
    LEFT JOIN changes c ON c.id = v.id LEFT JOIN history h ON h.id = v.id
    LEFT JOIN audit_probes e ON v.verdict = 'external' AND e.url = u.url
"""
_CRAWLED = _PAGES.replace("u.id = v.id", f"u.id = v.id AND {NOT_IMPORTED}")


class Page(msgspec.Struct, gc=False):
    """A URL is indexable if its verdict is LISTED; else the verdict and evidence say why not."""

    verdict: Verdict
    rule: Rule
    seed: Seed
    details: Details  # every title, description, H1 and H2, language, hreflang, --extract
    id: int
    url: str
    evidence: str
    target_id: int | None  # where its redirect, canonical or twin leads
    target: str | None
    status: int | None  # None if never requested, 0 if nothing answered
    seconds: float | None
    depth: int | None  # clicks from a start URL; None if no links lead here from one
    parent: int | None  # the id before this one on that path
    lastmod: int | None  # seconds since the epoch
    content_type: str
    size: int | None  # bytes, decompressed
    title: str
    description: str | None  # this and the next two are None without --audit, and unless HTML
    h1: str | None
    words: int | None  # in the main content
    meta_robots: str
    x_robots_tag: str
    canonical: str
    inlinks: int  # links from other pages; without --audit, each page counts once
    unique_inlinks: int  # other pages that link here
    outlinks: int  # links to the site's other URLs
    unique_outlinks: int
    external_outlinks: int
    unique_external_outlinks: int
    link_score: int | None  # PageRank from 1 to 100, for the site's own URLs
    is_noindex: int  # 1 if a directive says so, whatever the verdict
    is_app_shell: int  # 1 if it is empty until its scripts run, and they were not run
    account: Account = NO_ACCOUNT  # only `with_accounts` fills it in


def pages(
    store: Store, verdicts: Collection[Verdict] = (), *, imported: bool = False
) -> Iterator[Page]:
    """In the order in which they were met: all, external ones too, or those with `verdicts`."""
    wanted = f"v.verdict IN ({', '.join('?' * len(verdicts))})" if verdicts else "1"
    return pages_where(store, f"{wanted} ORDER BY seq", *verdicts, imported=imported)


def page_by_id(store: Store, url_id: int | None) -> Page | None:
    return next(pages_where(store, "v.id = ?", url_id, imported=True), None)


def page_by_url(store: Store, url: str) -> Page | None:
    return next(
        pages_where(store, "v.id = (SELECT id FROM urls WHERE key = ?)", identity(url)), None
    )


def url_of(store: Store, url_id: int) -> str:
    return str(store.value("SELECT url FROM urls WHERE id = ?", url_id))


def pages_where(
    store: Store, condition: str, *parameters: object, imported: bool = False
) -> Iterator[Page]:
    """`condition` is SQL on the tables of `_PAGES`, where `v` is the URL's visit.

    URLs that only imported files name have checks of their own, so they come only if asked for.
    """
    query = f"{_PAGES if imported else _CRAWLED} WHERE {condition}"
    return map(_page, store.sql.execute(query, parameters))


def with_accounts(accounts: Accounts, found: Iterable[Page]) -> Iterator[Page]:
    for page in found:
        page.account = accounts.of(page.url)
        yield page


def _page(row: tuple[Any, ...]) -> Page:
    return Page(
        _VERDICTS[row[0]], _RULES[row[1]], _SEEDS[row[2]], _decode_details(row[3]), *row[4:]
    )
