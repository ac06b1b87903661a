"""Every table that can be exported. Headings and keys are frozen: add new ones at the end."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial

from crawler.audit.analysis import ensure_audit
from crawler.audit.catalogue import CHECKS
from crawler.audit.tables.assets import images
from crawler.audit.tables.findings import findings
from crawler.audit.tables.links import edges
from crawler.audit.tables.pages import page_by_id, url_of
from crawler.audit.tables.redirects import redirects
from crawler.errors import UsageError
from crawler.export import terms
from crawler.export.pages import pages_table
from crawler.export.selection import Selection
from crawler.export.table import Columns, Row, Table, timestamp
from crawler.model import ChangeKind, Verdict
from crawler.publish import changes as stored_changes
from crawler.publish import upkeep
from crawler.store.database import Store

_CACHED_URLS = 200_000

_LINKS = (
    ("Source", "source"),
    ("Destination", "target"),
    ("Anchor", "anchor"),
    ("Status Code", "status"),
    ("Status", "status_text"),
    ("Follow", "follow"),
    ("Rel", "rel"),
    ("Verdict", "verdict"),
)
_REDIRECTS = (
    ("Address", "url"),
    ("Status Code", "status"),
    ("Redirect URL", "redirect_url"),
    ("Redirect Type", "redirect_type"),
    ("Number of Redirects", "hops"),
    ("Loop", "is_loop"),
    ("Final Address", "final_url"),
    ("Final Status Code", "final_status"),
    ("Final Verdict", "final_verdict"),
    ("Inlinks", "inlinks"),
    ("Chain", "chain"),
)
_IMAGES = (
    ("Source", "source"),
    ("Destination", "url"),
    ("Alt Text", "alt"),
    ("Has Alt Attribute", "has_alt"),
    ("Status Code", "status"),
    ("Content Type", "content_type"),
    ("Size (bytes)", "size"),
)
_FINDINGS = (
    ("Subject", "subject"),
    ("Severity", "severity"),
    ("Check", "check_id"),
    ("Issue", "title"),
    ("Detail", "detail"),
    ("Source", "source"),
    ("Source Count", "source_count"),
    ("How To Fix", "fix"),
)
_CHANGES = (
    ("Address", "url"),
    ("Change", "change"),
    ("Last Modified", "lastmod"),
    ("Verdict", "verdict"),
    ("Reason", "reason"),
)


def _links(store: Store, wanted: Selection) -> Iterator[Row]:
    @lru_cache(_CACHED_URLS)
    def about(url_id: int) -> tuple[str, int | None, str | None, str] | None:
        """None for a destination that is not wanted."""
        page = page_by_id(store, url_id)
        if page is None or not wanted.wants(page.url, terms.status_code(page), page.verdict):
            return None
        return page.url, terms.status_code(page), terms.status_text(page), page.verdict.value

    source_id, source, is_wanted = 0, "", False
    for edge in edges(store):
        if edge.source_id != source_id:
            source_id, source = edge.source_id, url_of(store, edge.source_id)
            is_wanted = wanted.wants_source(source)
        if is_wanted and (target := about(edge.target_id)):
            url, status, text, verdict = target
            follow = "nofollow" not in edge.rel.split()
            yield source, url, edge.text or None, status, text, follow, edge.rel or None, verdict


def _redirects(store: Store, wanted: Selection) -> Iterator[Row]:
    for redirect in redirects(store):
        page, final = redirect.page, redirect.final
        if wanted.wants(page.url, page.status):
            end = final.url, terms.status_code(final), final.verdict.value
            yield (
                page.url,
                page.status,
                *terms.redirect(page),
                len(redirect.hops),
                redirect.is_loop,
                *(end if redirect.hops and not redirect.is_loop else (None, None, None)),
                page.inlinks,
                " > ".join(step.url for step in (page, *redirect.hops)),
            )


def _images(store: Store, wanted: Selection) -> Iterator[Row]:
    for image in images(store):
        if wanted.wants(image.url, image.status) and wanted.wants_source(image.page):
            answer = image.status, image.content_type or None, image.size
            yield image.page, image.url, image.alt, image.alt is not None, *answer


def _findings(store: Store, wanted: Selection) -> Iterator[Row]:
    """A row for each page to edit, as no cell could hold all the sources of a template's link."""
    source_url = lru_cache(_CACHED_URLS)(partial(url_of, store))
    for check in CHECKS.values():
        if (wanted.checks and check.id not in wanted.checks) or (
            wanted.severities and check.severity not in wanted.severities
        ):
            continue
        for finding in findings(store, check.id):
            if not wanted.wants(finding.subject):
                continue
            what = finding.subject, finding.severity.value, check.id, check.title
            count = finding.source_count
            for source in map(source_url, finding.source_ids) if count else [""]:
                if wanted.wants_source(source):
                    yield *what, finding.detail or None, source or None, count, check.fix


def _changes(store: Store, wanted: Selection) -> Iterator[Row]:
    for kind in (ChangeKind.ADDED, ChangeKind.REMOVED, ChangeKind.CHANGED):
        for change in stored_changes.of_kind(store, kind):
            verdict = change.verdict or Verdict.LISTED
            if wanted.wants(change.url, verdict=verdict):
                lastmod = timestamp(change.lastmod)
                yield change.url, kind.value, lastmod, verdict.value, change.reason


_PLAIN_TABLES: dict[str, tuple[Columns, Callable[[Store, Selection], Iterator[Row]]]] = {
    "links": (_LINKS, _links),
    "redirects": (_REDIRECTS, _redirects),
    "images": (_IMAGES, _images),
    "findings": (_FINDINGS, _findings),
    "changes": (_CHANGES, _changes),
}


def open_table(store: Store, name: str, wanted: Selection) -> Table:
    """Its rows are read as they are taken, so the store must stay open."""
    if name != "changes":
        ensure_audit(store)
    elif upkeep.last_run(store) is None:
        raise UsageError("No crawl has finished yet. Run `sitecomb crawl` to its end first.")
    if name == "pages":
        return pages_table(store, wanted)
    columns, rows = _PLAIN_TABLES[name]
    return Table(name, columns, rows(store, wanted))
