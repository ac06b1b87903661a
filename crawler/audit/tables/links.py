"""The links between URLs. They stay packed in the file, and become rows only here."""

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

import msgspec

from crawler.audit.facts.model import Anchors
from crawler.audit.tables.responses import StoredResponse, responses
from crawler.store.database import Store, unpack


class Edge(NamedTuple):
    """A link by ids. Without --audit it has no text, and a page has one for each target."""

    source_id: int
    target_id: int
    text: str  # of the anchor, else its label or its image's alt text
    rel: str
    area: int = 0  # an `Area`, if known


class PageLinks(NamedTuple):
    """The links of one page. A link's number is its place in `anchors`."""

    anchors: Anchors
    targets: Sequence[int]

    def numbers_to(self, url_ids: Container[int]) -> list[int]:
        targets = self.targets
        return [n for n, at in enumerate(self.anchors.positions) if targets[at] in url_ids]

    def texts(self, numbers: Sequence[int]) -> list[str]:
        texts = self.anchors.texts.split("\0")
        return [texts[number] for number in numbers]


class _AnchorsOnly(msgspec.Struct, array_like=True, gc=False):
    """The start of `PageFacts`."""

    details: msgspec.Raw
    anchors: Anchors = Anchors()


_decode_anchors = msgspec.msgpack.Decoder(_AnchorsOnly).decode


def edges(store: Store) -> Iterator[Edge]:
    """Every link of the site, page by page."""
    for stored in responses(store):
        yield from page_edges(stored)


def page_links(store: Store, url_id: int) -> PageLinks:
    """None are known without --audit."""
    query = "SELECT audit, links, nofollow_links FROM responses WHERE id = ? AND audit NOT NULL"
    if row := store.sql.execute(query, (url_id,)).fetchone():
        return PageLinks(_decode_anchors(row[0]).anchors, unpack(row[1] + row[2]))
    return PageLinks(Anchors(), ())


def source_ids(store: Store, url_id: int) -> list[int]:
    """The other pages that link to a URL."""
    query = "SELECT sources, nofollow_sources FROM audit_inlinks WHERE id = ?"
    return sorted(unpack(b"".join(store.sql.execute(query, (url_id,)).fetchone() or ())))


def page_edges(stored: StoredResponse) -> Iterator[Edge]:
    source, targets = stored.id, stored.targets
    if stored.audit is None:
        for position, target in enumerate(targets):
            if target != source:  # most likely its canonical
                yield Edge(source, target, "", "" if position < stored.followed else "nofollow")
        return
    anchors = stored.audit.anchors
    texts = anchors.texts.split("\0")
    areas = anchors.areas or bytes(len(texts))
    for number, position in enumerate(anchors.positions):
        text = " ".join(texts[number].split())
        yield Edge(source, targets[position], text, anchors.rels.get(number, ""), areas[number])
