"""The links between URLs. They stay packed in the file, and become rows only here."""

from collections.abc import Iterator
from typing import NamedTuple

from crawler.audit.tables.responses import StoredResponse, responses
from crawler.store.database import Store, unpack


class Edge(NamedTuple):
    """A link by ids. Without --audit it has no text, and a page has one for each target."""

    source_id: int
    target_id: int
    text: str  # of the anchor, else its label or its image's alt text
    rel: str


def edges(store: Store) -> Iterator[Edge]:
    """Every link of the site, page by page."""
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
