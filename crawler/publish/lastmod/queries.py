"""What dating reads from the store, and what it has learnt of the template."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from crawler.model import Dating, Rule, Seed, Verdict
from crawler.page.content.text import PageText, unpack_text
from crawler.store.database import Store

_LISTED = f"visits CROSS JOIN responses USING (id) WHERE verdict = '{Verdict.LISTED}' AND answered"
_CANDIDATES = f"""
    FROM visits v LEFT JOIN history h USING (id)
    LEFT JOIN responses r ON r.id = v.id AND answered
         AND (rule != '{Rule.GRACE}' OR seed = {Seed.FORMER})
    WHERE verdict = '{Verdict.LISTED}' AND (h.id IS NULL OR dropped_at IS NOT NULL
          OR r.id IS NOT NULL AND stored_at IS NULL
          AND (h.digest IS NOT r.digest OR h.recipe IS NOT ?))"""


class Candidate(NamedTuple):
    """A listed page that is not in the history as it is now."""

    id: int
    url: str
    is_published: bool
    digest: int | None  # None if the page could not be reached
    declared_date: int | None
    header_date: int | None
    earlier: Dating | None
    earlier_id: int  # another URL's, if the site has moved


def candidates(store: Store, recipe: int) -> Iterator[Candidate]:
    """In the order of their URLs, which keeps a section together."""
    rows = store.sql.execute(
        f"""SELECT v.id, (SELECT url FROM urls u WHERE u.id = v.id) AS url, h.id IS NOT NULL,
                   dropped_at IS NULL, r.digest, json_extract(facts, '$.declared_date'),
                   r.header_date, h.digest, h.recipe, lastmod, h.header_date, source, edit
            {_CANDIDATES} ORDER BY iif(h.id IS NULL, NULL, url)""",
        (recipe,),
    )
    for url_id, url, is_known, is_kept, digest, declared, header, *earlier in rows:
        dating = Dating(*earlier) if is_known else None
        yield Candidate(url_id, url, is_known and is_kept, digest, declared, header, dating, url_id)


def count_differing(store: Store, recipe: int) -> int:
    return int(store.value(f"SELECT count(*) {_CANDIDATES} AND h.recipe = ?1", recipe))


def count_stored(store: Store) -> int:
    return int(store.value(f"SELECT count(stored_at) FROM {_LISTED}"))


def pages_by_minute(store: Store, *, declared: bool) -> list[tuple[int, int]]:
    """How many listed pages have their own date, or else their Last-Modified, in each minute."""
    date = "json_extract(facts, '$.declared_date')" if declared else "header_date"
    query = (
        f"SELECT {date} / 60 AS at, count(*) FROM {_LISTED} AND at NOT NULL GROUP BY 1 ORDER BY 1"
    )
    return store.sql.execute(query).fetchall()


def text_of(store: Store, url_id: int, digest: int | None) -> PageText | None:
    packed = store.value("SELECT packed FROM texts WHERE id = ? AND digest = ?", url_id, digest)
    return unpack_text(packed) if packed else None


def listed_texts(store: Store) -> list[int]:
    """The row of each listed page's text."""
    query = f"""SELECT texts.rowid FROM visits CROSS JOIN responses USING (id)
                CROSS JOIN texts USING (id, digest)
                WHERE verdict = '{Verdict.LISTED}' ORDER BY id"""
    return [row for (row,) in store.sql.execute(query)]


def text_at(store: Store, row: int) -> PageText:
    return unpack_text(store.value("SELECT packed FROM texts WHERE rowid = ?", row))


def template_keys(store: Store) -> set[int]:
    return {key for (key,) in store.sql.execute("SELECT key FROM template")}


def remember_template(store: Store, keys: Iterable[int], now: int) -> None:
    store.sql.executemany("REPLACE INTO template VALUES (?, ?)", ((key, now) for key in keys))
