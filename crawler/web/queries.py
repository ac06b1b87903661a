"""Counts and lookups for the report. The counts leave out external URLs."""

from collections.abc import Iterator, Sequence

from crawler.audit.tables.pages import Page, pages_where
from crawler.model import ChangeKind, Verdict
from crawler.store.database import Store, unpack


def count_verdicts(store: Store) -> dict[Verdict, int]:
    """External URLs too."""
    rows = store.sql.execute("SELECT verdict, count(*) FROM visits GROUP BY 1 ORDER BY 2 DESC")
    return {Verdict(verdict): count for verdict, count in rows}


def count_statuses(store: Store) -> dict[int | None, int]:
    return _count_by(store, "status")


def count_depths(store: Store) -> dict[int | None, int]:
    return _count_by(store, "depth")


def count_milliseconds(store: Store) -> dict[int | None, int]:
    return _count_by(store, "CAST(seconds * 1000 AS INTEGER)")


def _count_by(store: Store, value: str) -> dict[int | None, int]:
    query = f"SELECT {value}, count(*) FROM visits WHERE verdict != ? GROUP BY 1 ORDER BY 1"
    return dict(store.sql.execute(query, (Verdict.EXTERNAL,)))


def first_ids(store: Store, limit: int) -> list[int]:
    """The site's own URLs in the order in which they were met, then the external ones."""
    query = "SELECT id FROM visits ORDER BY verdict = ?, seq LIMIT ?"
    return [url_id for (url_id,) in store.sql.execute(query, (Verdict.EXTERNAL, limit))]


def pages_by_ids(store: Store, ids: Sequence[int]) -> Iterator[Page]:
    """In the order of `ids`, of which there may be some hundreds."""
    pages = pages_where(store, f"v.id IN ({_marks(ids)})", *ids, imported=True)
    found = {page.id: page for page in pages}
    return map(found.__getitem__, ids)


def change_kinds(store: Store, ids: Sequence[int]) -> dict[int, str]:
    query = f"SELECT id, kind FROM changes WHERE kind != ? AND id IN ({_marks(ids)})"
    return dict(store.sql.execute(query, (ChangeKind.LEARNED, *ids)))


def first_sources(store: Store, ids: Sequence[int], limit: int) -> dict[int, Sequence[int]]:
    """For each of these URLs that has any, up to `limit` of the pages that link to it."""
    rows = store.sql.execute(
        f"""SELECT id, substr(CAST(sources || nofollow_sources AS BLOB), 1, ?)
            FROM audit_inlinks WHERE unique_inlinks AND id IN ({_marks(ids)})""",
        (4 * limit, *ids),
    )
    return {url_id: unpack(sources) for url_id, sources in rows}


def _marks(ids: Sequence[int]) -> str:
    return ", ".join("?" * len(ids))
