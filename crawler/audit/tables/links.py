"""The links between URLs. They stay packed in the file, and become rows only here."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from crawler.audit.tables.pages import url_of
from crawler.audit.tables.responses import StoredResponse, responses
from crawler.store.database import Store, unpack

_CACHED_TARGETS = 200_000


class Edge(NamedTuple):
    """A link by ids. Without --audit it has no text, and a page has one for each target."""

    source_id: int
    target_id: int
    text: str  # of the anchor, else its label or its image's alt text
    rel: str


class Link(NamedTuple):
    """An `Edge` with its URLs and its target's status."""

    source_id: int
    target_id: int
    text: str
    rel: str
    source: str
    target: str
    status: int | None  # the target's; None if never requested, 0 if nothing answered
    is_external: bool


def edges(store: Store) -> Iterator[Edge]:
    """Every link of the site, page by page. Cheaper than `links`."""
    for stored in responses(store):
        yield from _edges(stored)


def source_ids(store: Store, url_id: int) -> list[int]:
    """The other pages that link to a URL."""
    query = "SELECT sources, nofollow_sources FROM audit_inlinks WHERE id = ?"
    return sorted(unpack(b"".join(store.sql.execute(query, (url_id,)).fetchone() or ())))


def _edges(stored: StoredResponse) -> Iterator[Edge]:
    source, targets = stored.id, stored.targets
    if stored.audit is None:
        for position, target in enumerate(targets):
            if target != source:  # most likely its canonical
                yield Edge(source, target, "", "" if position < stored.followed else "nofollow")
        return
    anchors = stored.audit.anchors
    texts = anchors.texts.split("\0")
    for number, position in enumerate(anchors.positions):
        text = " ".join(texts[number].split())
        yield Edge(source, targets[position], text, anchors.rels.get(number, ""))


def links(store: Store) -> Iterator[Link]:
    """Every link of the site, page by page, with its URLs and its target's status."""

    @lru_cache(_CACHED_TARGETS)
    def about(url_id: int) -> tuple[str, int | None, bool]:
        url, status, is_external = store.sql.execute(
            """SELECT u.url, coalesce(v.status, e.status), verdict IS 'external'
               FROM urls u LEFT JOIN visits v USING (id)
               LEFT JOIN audit_probes e ON verdict = 'external' AND e.url = u.url WHERE u.id = ?""",
            (url_id,),
        ).fetchone()
        return url, status, bool(is_external)

    source_id, source = 0, ""
    for edge in edges(store):
        if edge.source_id != source_id:
            source_id, source = edge.source_id, url_of(store, edge.source_id)
        yield Link(*edge, source, *about(edge.target_id))
