"""One URL's verdict in a stored crawl, and the links that led to it."""

import json

from msgspec.structs import asdict

from crawler.model import Verdict
from crawler.publish.history import latest_date
from crawler.publish.summary import Frozen
from crawler.settings.address import seed_url
from crawler.store import results
from crawler.store.database import Store
from crawler.store.notes import CrawlNote
from crawler.store.results import Visit
from crawler.text import timestamp
from crawler.timeline.fields import Value
from crawler.timeline.queries import events
from crawler.traffic.account import Accounts, BotVisits
from crawler.urls.identity import Cleaner, split_origin
from crawler.urls.site import Site, is_same_site


class Edit(Frozen, frozen=True):
    """Words that the page lost, and those that took their place. Either may be empty."""

    old: str
    new: str


class TimelineEntry(Frozen, frozen=True):
    time: str | None
    field: str
    old: Value
    new: Value


class Explanation(Frozen, frozen=True, kw_only=True):
    """The document that `sitecomb why --json` prints: add keys, never change one."""

    url: str
    met: bool
    verdict: Verdict | None  # None if it was never met, or is still queued
    rule: str | None
    evidence: str | None
    target: str | None
    status: int | None
    depth: int | None
    path: list[str]
    lastmod: str | None
    lastmod_source: str | None
    last_edit: list[Edit]
    crawl_finished: bool
    last_fetched: str | None  # the start of the crawl that did so
    is_stored: bool  # --budget spared the request
    timeline: list[TimelineEntry]  # the oldest first
    # From imported files. None, or an engine that is left out, is unknown.
    clicks: int | None
    impressions: int | None
    position: float | None
    index_status: str | None
    bots: dict[str, BotVisits]


def explain(store: Store, crawl: CrawlNote, given: str) -> tuple[Explanation, list[Visit]]:
    """`given` is a URL as typed, or a path. The visits are those of the explanation's `path`."""
    url = Cleaner(crawl.stripped)(seed_url(given, Site(crawl.site, copy=crawl.copy)))
    visit = results.visit_of(store, url)
    if visit is None and is_same_site(url, crawl.site):
        visit = results.visit_of(store, split_origin(crawl.site)[0] + split_origin(url)[1])
    path = results.click_path(store, visit) if visit else []
    ruling = visit.ruling if visit else None
    if ruling and ruling.verdict is Verdict.QUEUED:
        ruling = None
    is_listed = visit and ruling and ruling.verdict is Verdict.LISTED
    lastmod, source, edit = latest_date(store, visit.id) if visit and is_listed else (None,) * 3
    stored_at = store.value("SELECT stored_at FROM visits WHERE id = ?", visit and visit.id)
    is_fetched = visit and visit.status is not None
    explanation = Explanation(
        url=visit.url if visit else url,
        met=visit is not None,
        verdict=ruling.verdict if ruling else None,
        rule=ruling.rule or None if ruling else None,
        evidence=ruling.evidence or None if ruling else None,
        target=ruling.target or None if ruling else None,
        status=visit.status or None if visit else None,
        depth=visit.depth if visit else None,
        path=[step.url for step in path],
        lastmod=timestamp(lastmod or None),
        lastmod_source=source or ("earlier" if lastmod else None),
        last_edit=[Edit(*pair) for pair in json.loads(edit or "[]")],
        crawl_finished=crawl.phase == "closed",
        last_fetched=timestamp(stored_at or (crawl.started_at if is_fetched else None)),
        is_stored=stored_at is not None,
        timeline=[
            TimelineEntry(timestamp(each.at), each.field, each.old, each.new)
            for each in events(store, visit.url if visit else url)
        ],
        **asdict(Accounts(store).of(visit.url if visit else url)),
    )
    return explanation, path
