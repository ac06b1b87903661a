"""The stored responses, unpacked."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec

from crawler.audit.facts.model import PageFacts
from crawler.model import Facts
from crawler.store.database import Store, unpack
from crawler.store.frontier import decode_facts

_decode_audit = msgspec.msgpack.Decoder(PageFacts).decode
# A page in its grace period may rest on a response from an earlier crawl, audited or not.
_RESPONSES = """
    SELECT r.id, facts, audit, links, nofollow_links, key, verdict = 'listed', followed
    FROM responses r CROSS JOIN visits v USING (id) CROSS JOIN urls USING (id) WHERE answered
"""


class StoredResponse(NamedTuple):
    """What a worker read from one URL, with its links as ids."""

    id: int
    facts: Facts
    audit: PageFacts | None
    targets: Sequence[int]  # the links to follow, then the others
    followed: int  # how many are to follow
    key: str  # the identity of its URL
    is_listed: bool
    is_followed: bool


def responses(store: Store) -> Iterator[StoredResponse]:
    """Those that the latest crawl's verdicts rest on, by id."""
    return map(_stored, store.sql.execute(f"{_RESPONSES} ORDER BY r.id"))


def response(store: Store, url_id: int) -> StoredResponse | None:
    row = store.sql.execute(f"{_RESPONSES} AND r.id = ?", (url_id,)).fetchone()
    return _stored(row) if row else None


def _stored(row: tuple[int, str, bytes | None, bytes, bytes, str, bool, bool]) -> StoredResponse:
    url_id, facts, audit, links, nofollow, key, is_listed, is_followed = row
    gathered = _decode_audit(audit) if audit else None
    targets, followed = unpack(links + nofollow), len(links) // 4
    return StoredResponse(
        url_id, decode_facts(facts), gathered, targets, followed, key, is_listed, is_followed
    )
