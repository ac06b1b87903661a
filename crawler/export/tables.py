"""Every table that can be exported. A new column goes at the end of its table."""

from collections.abc import Iterator
from functools import lru_cache, partial

from msgspec import Struct

from crawler.audit.analysis import ensure_audit
from crawler.audit.catalogue import CHECKS
from crawler.audit.check import Check
from crawler.audit.link_texts import LinkTexts
from crawler.audit.tables.assets import Image, images
from crawler.audit.tables.findings import AuditFinding, findings
from crawler.audit.tables.note import current_note
from crawler.audit.tables.pages import url_of
from crawler.audit.tables.redirects import Redirect, redirects
from crawler.errors import UsageError
from crawler.export import terms
from crawler.export.links import links_table
from crawler.export.pages import pages_table
from crawler.export.selection import Selection
from crawler.export.table import CACHED_URLS, Column, Table, rows_of
from crawler.model import CHANGES, Verdict
from crawler.publish import changes as stored_changes
from crawler.publish import upkeep
from crawler.store.database import Store
from crawler.text import timestamp
from crawler.timeline.queries import Event, events
from crawler.urls.readable import readable_url


def _statuses(redirect: Redirect) -> str:
    return " > ".join("-" if step.status is None else str(step.status) for step in redirect.steps)


_REDIRECTS: tuple[Column[Redirect], ...] = (
    Column("Address", "url", lambda r: r.page.url, wide=True),
    Column("Status Code", "status", lambda r: r.page.status),
    Column("Redirect URL", "redirect_url", lambda r: terms.redirect_url(r.page), wide=True),
    Column("Redirect Type", "redirect_type", lambda r: terms.redirect_type(r.page)),
    Column("Number of Redirects", "hops", lambda r: len(r.hops)),
    Column("Loop", "is_loop", lambda r: r.is_loop),
    Column("Final Address", "final_url", terms.at_end(lambda page: page.url), wide=True),
    Column("Final Status Code", "final_status", terms.at_end(terms.status_code)),
    Column("Final Verdict", "final_verdict", terms.at_end(lambda page: page.verdict.value)),
    Column("Inlinks", "inlinks", lambda r: r.page.inlinks),
    Column("Chain", "chain", lambda r: " > ".join(r.urls), wide=True),
    Column("Chain Status Codes", "chain_statuses", _statuses),
    Column("Temp Redirect in Chain", "has_temporary", lambda r: r.is_temporary),
    Column("Final Status", "final_status_text", terms.at_end(terms.status_text)),
    Column("Final Indexability", "final_indexability", terms.at_end(terms.indexability)),
    Column(
        "Final Indexability Status",
        "final_indexability_status",
        terms.at_end(terms.indexability_status),
    ),
    Column("Readable Address", "readable_url", lambda r: readable_url(r.page.url), wide=True),
    Column(
        "Readable Final Address",
        "readable_final_url",
        terms.at_end(lambda page: readable_url(page.url)),
        wide=True,
    ),
)


def _redirects_table(store: Store, wanted: Selection) -> Table:
    chosen = (each for each in redirects(store) if wanted.wants(each.page.url, each.page.status))
    return Table("redirects", _REDIRECTS, rows_of(_REDIRECTS, chosen))


_IMAGES: tuple[Column[Image], ...] = (
    Column("Source", "source", lambda image: image.page, wide=True),
    Column("Destination", "url", lambda image: image.url, wide=True),
    Column("Alt Text", "alt", lambda image: image.alt, wide=True),
    Column("Has Alt Attribute", "has_alt", lambda image: image.alt is not None),
    Column("Status Code", "status", lambda image: image.status),
    Column("Content Type", "content_type", lambda image: image.content_type or None),
    Column("Size (bytes)", "size", lambda image: image.size),
    Column("Readable Source", "readable_source", lambda image: readable_url(image.page), wide=True),
    Column(
        "Readable Destination", "readable_url", lambda image: readable_url(image.url), wide=True
    ),
)


def _images_table(store: Store, wanted: Selection) -> Table:
    chosen = (
        image
        for image in images(store)
        if wanted.wants(image.url, image.status) and wanted.wants_source(image.page)
    )
    return Table("images", _IMAGES, rows_of(_IMAGES, chosen))


class _FindingRow(Struct, gc=False):
    """A finding on one page to edit, as no cell could hold all the sources of a template's link."""

    check: Check
    finding: AuditFinding
    source: str  # empty if the fix lies elsewhere
    anchor: str = ""


def _readable_subject(edit: _FindingRow) -> str:
    return readable_url(edit.finding.subject)


_FINDINGS: tuple[Column[_FindingRow], ...] = (
    Column("Subject", "subject", lambda edit: edit.finding.subject, wide=True),
    Column("Severity", "severity", lambda edit: str(edit.finding.severity)),
    Column("Check", "check_id", lambda edit: edit.check.id),
    Column("Issue", "title", lambda edit: edit.check.title, wide=True),
    Column("Detail", "detail", lambda edit: edit.finding.detail or None, wide=True),
    Column("Source", "source", lambda edit: edit.source or None, wide=True),
    Column("Source Count", "source_count", lambda edit: edit.finding.source_count),
    Column("How To Fix", "fix", lambda edit: edit.check.fix, wide=True),
    Column("Anchor", "anchor", lambda edit: edit.anchor or None, wide=True),
    Column("Readable Subject", "readable_subject", _readable_subject, wide=True),
    Column(
        "Readable Source",
        "readable_source",
        lambda edit: readable_url(edit.source) or None,
        wide=True,
    ),
    Column("Clicks", "clicks", lambda edit: edit.finding.clicks),
)


def _findings_table(store: Store, wanted: Selection) -> Table:
    return Table("findings", _FINDINGS, rows_of(_FINDINGS, _edits(store, wanted)))


def _edits(store: Store, wanted: Selection) -> Iterator[_FindingRow]:
    source_url = lru_cache(CACHED_URLS)(partial(url_of, store))
    link_texts = LinkTexts(store)
    note = current_note(store)
    for check in filter(wanted.wants_check, map(CHECKS.__getitem__, note.tallies if note else ())):
        for finding in findings(store, check.id):
            if not (finding.is_folded or wanted.wants(finding.subject)):
                continue
            if not finding.source_ids and wanted.wants_source(""):
                yield _FindingRow(check, finding, "")
            anchor_on = link_texts.of(finding)
            for source_id in finding.source_ids:
                source = source_url(source_id)
                # A folded finding is about each of its pages.
                if wanted.wants_source(source) and (not finding.is_folded or wanted.wants(source)):
                    yield _FindingRow(check, finding, source, anchor_on(source_id))


_CHANGES: tuple[Column[stored_changes.Change], ...] = (
    Column("Address", "url", lambda change: change.url, wide=True),
    Column("Change", "change", lambda change: change.kind.value),
    Column("Last Modified", "lastmod", lambda change: timestamp(change.lastmod)),
    Column("Verdict", "verdict", lambda change: (change.verdict or Verdict.LISTED).value),
    Column("Reason", "reason", lambda change: change.reason, wide=True),
    Column("Readable Address", "readable_url", lambda change: readable_url(change.url), wide=True),
)


def _changes_table(store: Store, wanted: Selection) -> Table:
    chosen = (
        change
        for kind in CHANGES
        for change in stored_changes.of_kind(store, kind)
        if wanted.wants(change.url, verdict=change.verdict or Verdict.LISTED)
    )
    return Table("changes", _CHANGES, rows_of(_CHANGES, chosen))


_TIMELINE: tuple[Column[Event], ...] = (
    Column("Address", "url", lambda event: event.url, wide=True),
    Column("Time", "time", lambda event: timestamp(event.at)),
    Column("Field", "field", lambda event: event.field),
    Column("Old Value", "old", lambda event: event.old, wide=True),
    Column("New Value", "new", lambda event: event.new, wide=True),
    Column("Readable Address", "readable_url", lambda event: readable_url(event.url), wide=True),
)


def _timeline_table(store: Store, wanted: Selection) -> Table:
    chosen = (each for each in events(store) if wanted.wants_change(each.url, each.field))
    return Table("timeline", _TIMELINE, rows_of(_TIMELINE, chosen))


_TABLES = {
    "pages": pages_table,
    "links": links_table,
    "redirects": _redirects_table,
    "images": _images_table,
    "findings": _findings_table,
    "changes": _changes_table,
    "timeline": _timeline_table,
}
OF_FINISHED_CRAWLS = ("changes", "timeline")


def open_table(store: Store, name: str, wanted: Selection) -> Table:
    """Its rows are read as they are taken, so the store must stay open."""
    if name not in OF_FINISHED_CRAWLS:
        ensure_audit(store)
    elif upkeep.last_run(store) is None:
        raise UsageError("No crawl has finished yet. Run `sitecomb crawl` to its end first.")
    return _TABLES[name](store, wanted)
