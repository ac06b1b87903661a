"""What the search for traps reads of the running crawl."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from crawler.model import Verdict
from crawler.store.database import Store, unpack
from crawler.urls.identity import identity

_BATCH = 100_000
_VISITS = """SELECT v.id, u.url, coalesce(p.id, 0), coalesce(p.url, ''), seed, depth, status,
                    verdict, followed
             FROM visits v CROSS JOIN urls u USING (id) LEFT JOIN urls p ON p.id = v.parent"""


class Visit(NamedTuple):
    id: int
    url: str
    parent: int
    found_on: str
    seed: int
    depth: int
    status: int | None
    verdict: str
    is_followed: bool


def stored_text(store: Store, url_id: int) -> bytes | None:
    query = "SELECT packed FROM responses CROSS JOIN texts USING (id, digest) WHERE id = ?"
    packed: bytes | None = store.value(query, url_id)
    return packed


def stored_links(store: Store, url_id: int) -> Sequence[int]:
    return unpack(store.value("SELECT links FROM responses WHERE id = ?", url_id) or b"")


def has_answered(store: Store, url: str) -> bool:
    query = "SELECT 1 FROM urls CROSS JOIN visits USING (id) WHERE key = ? AND status = 200"
    return bool(store.value(query, identity(url)))


def answered(store: Store) -> Iterator[Visit]:
    """Pages and redirects, each after the one that led to it."""
    rows = store.sql.execute(f"{_VISITS} WHERE answered AND status < 400 ORDER BY seq")
    return map(Visit._make, rows)


def refused(store: Store) -> Iterator[Visit]:
    """The URLs that were not fetched for leading into a trap, and have no twin."""
    query = f"{_VISITS} WHERE verdict = ? AND status IS NULL AND target IS NULL"
    return map(Visit._make, store.sql.execute(query, (Verdict.TRAP,)))


def latest_pages(store: Store, at_most: int) -> Iterator[tuple[Visit, list[str]]]:
    """Oldest first, each with the URLs that were first met on it and admitted."""
    last = store.value("SELECT max(seq) FROM visits WHERE answered") or 0
    for start in range(max(0, last - at_most), last, _BATCH):
        span = "seq > ?1 AND seq <= ?2"
        children: defaultdict[int, list[str]] = defaultdict(list)
        for parent, url in store.sql.execute(
            f"""SELECT parent, url FROM visits CROSS JOIN urls USING (id)
                WHERE seq > ?1 AND (verdict IS NULL OR status NOT NULL OR verdict = ?3)
                AND +parent IN (SELECT id FROM visits WHERE {span})""",
            (start, start + _BATCH, Verdict.TRAP),
        ):
            children[parent].append(url)
        query = f"{_VISITS} WHERE {span} AND answered AND status < 400 ORDER BY seq"
        for visit in map(Visit._make, store.sql.execute(query, (start, start + _BATCH))):
            yield visit, children.get(visit.id, [])


def latest_unpublished(store: Store, count: int) -> list[str]:
    rows = store.sql.execute(
        """SELECT url FROM visits v CROSS JOIN urls USING (id)
           WHERE (verdict IS NULL OR status NOT NULL) AND seed <= 0 AND NOT EXISTS
                 (SELECT 1 FROM history h WHERE h.id = v.id AND dropped_at IS NULL)
           ORDER BY seq DESC LIMIT ?""",
        (count,),
    )
    return [url for (url,) in rows]


def known_size(store: Store) -> int:
    """The requests of the last crawl, or what is published if that crawl was a bad one."""
    fetched = store.value("SELECT count(status) FROM visits WHERE verdict != ?", Verdict.TRAP)
    return max(int(fetched), store.value("SELECT count(*) FROM history WHERE dropped_at IS NULL"))


def count_trapped(store: Store, pattern: str) -> int:
    query = "SELECT count(*) FROM visits WHERE verdict = ?1 AND substr(evidence, -length(?2)) = ?2"
    return int(store.value(query, Verdict.TRAP, f": {pattern}"))
