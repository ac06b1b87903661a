"""The images, scripts and styles that pages use. There are none without --audit."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from crawler.audit.facts.model import AssetKind
from crawler.audit.tables.note import current_note
from crawler.audit.tables.pages import url_of
from crawler.audit.tables.responses import responses
from crawler.model import Rule
from crawler.store.database import Store, unpack

_NOT_REQUESTED = (None, "", None)


class Asset(NamedTuple):
    """An image, script or style, with its answer and the pages that use it."""

    url: str
    kind: AssetKind
    status: int | None  # after redirects; None if never requested, 0 if nothing answered
    content_type: str
    size: int | None  # as the server states it
    rule: Rule  # why nothing answered
    evidence: str  # what went wrong, or why it was not requested
    source_ids: Sequence[int]  # the pages that use it


class Image(NamedTuple):
    """An image as one page uses it."""

    page: str
    url: str
    alt: str | None  # None where the attribute is absent
    status: int | None
    content_type: str
    size: int | None


def assets(store: Store, kind: AssetKind) -> Iterator[Asset]:
    """Each once, by URL, on whatever host."""
    rows = store.sql.execute(
        """SELECT subject, status, coalesce(content_type, ''), size, coalesce(rule, ''),
                  coalesce(evidence, ''), sources
           FROM audit_groups LEFT JOIN audit_probes ON url = subject WHERE topic = ?
           ORDER BY subject""",
        (kind,),
    )
    for url, status, content_type, size, rule, evidence, sources in rows:
        yield Asset(url, kind, status, content_type, size, Rule(rule), evidence, unpack(sources))


def known_assets(store: Store) -> Iterator[tuple[str, str]]:
    """Each URL, on whatever host, with "style", "script" or "image". Needs no `ensure_audit`."""
    note = current_note(store)
    if note and note.version:
        yield from store.sql.execute(
            "SELECT subject, max(topic) FROM audit_groups WHERE topic IN (?, ?, ?) GROUP BY 1",
            tuple(AssetKind),
        )


def images(store: Store) -> Iterator[Image]:
    """Every use of an image, page by page."""
    query = "SELECT status, content_type, size FROM audit_probes WHERE url = ?"
    for stored in responses(store):
        page = ""
        for embed in stored.audit.embeds if stored.audit else ():
            if embed.kind is AssetKind.IMAGE:
                page = page or url_of(store, stored.id)
                answer = store.sql.execute(query, (embed.url,)).fetchone() or _NOT_REQUESTED
                yield Image(page, embed.url, embed.alt, *answer)
