"""Queries on the listed URLs, for the questions that the summary puts."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from crawler.model import Rule, Seed, Verdict
from crawler.store.database import Store, unpack
from crawler.urls.patterns import Patterns

_SAMPLED = 5_000
_LISTED = f"""SELECT v.id, url, parent, seed FROM visits v CROSS JOIN urls u ON u.id = v.id
              WHERE verdict = '{Verdict.LISTED}'"""


class Listed(NamedTuple):
    id: int
    url: str
    parent: int | None
    seed: int


def sample(store: Store) -> list[Listed]:
    """All of a small site's. The order is that of the URLs, and so the same every night."""
    step = store.value("SELECT count(*) FROM visits WHERE verdict = ?", Verdict.LISTED) // _SAMPLED
    # Scrambled, as a plain stride would keep hitting the same link of each page.
    query = f"{_LISTED} AND (seq * 2654435761 >> 12) % ? = 0 ORDER BY +key"
    return list(map(Listed._make, store.sql.execute(query, (step + 1,))))


def near_start(store: Store, clicks: int) -> Iterator[Listed]:
    return map(Listed._make, store.sql.execute(f"{_LISTED} AND depth BETWEEN 1 AND ?", (clicks,)))


def matching(store: Store, patterns: Patterns) -> list[Listed]:
    found = (Listed._make(row) for row in store.sql.execute(_LISTED) if patterns.match(row[1]))
    return sorted(found, key=lambda page: page.url)


def any_has_canonical(store: Store, pages: Sequence[Listed]) -> bool:
    query = "SELECT json_extract(facts, '$.canonicals') FROM responses WHERE id = ?"
    return any(store.value(query, page.id) for page in pages)


def reached_only_through(store: Store, patterns: Patterns) -> set[int]:
    """The listed pages that a crawl would not reach if it fetched nothing that matches."""
    awaited, reached, listed = set(), [], set()
    for url_id, url, seed, verdict in store.sql.execute(
        "SELECT id, url, seed, verdict FROM visits CROSS JOIN urls USING (id) WHERE verdict != ?",
        (Verdict.EXTERNAL,),
    ):
        if seed != Seed.START and patterns.match(url):
            continue
        if seed > Seed.NONE:
            reached.append(url_id)
            continue
        awaited.add(url_id)
        if verdict == Verdict.LISTED and seed == Seed.NONE:
            listed.add(url_id)
    for url_id in reached:  # it grows meanwhile
        if not listed:
            break
        target, links = store.sql.execute(
            """SELECT target, links FROM visits v LEFT JOIN responses r ON r.id = v.id AND followed
               WHERE v.id = ?""",
            (url_id,),
        ).fetchone()
        found = awaited.intersection([*unpack(links or b""), target])
        awaited -= found
        listed -= found
        reached += found
    return listed


def count_behind_nofollow_start(store: Store) -> int:
    starts = store.sql.execute(
        "SELECT id FROM visits WHERE seed = ? AND status = 200 AND NOT followed", (Seed.START,)
    ).fetchall()
    query = "SELECT count(*) FROM visits WHERE parent = ? AND rule = ?"
    return sum(store.value(query, url_id, Rule.NOFOLLOW) for (url_id,) in starts)
