"""What is published, and making a crawl's changes part of it."""

from collections.abc import Iterator
from typing import NamedTuple

from crawler.model import Dating, Facts, Rule, Seed, Verdict
from crawler.store.database import Store
from crawler.store.frontier import decode_facts
from crawler.urls.identity import identity


class Listed(NamedTuple):
    url: str
    lastmod: int | None
    first_seen: int | None
    facts: Facts | None


def count_published(store: Store) -> int:
    return int(store.value("SELECT count(*) FROM history WHERE dropped_at IS NULL"))


def count_failing(store: Store, crawl: int) -> tuple[int, int]:
    """Published pages that this crawl could not reach, and those that newly lack a link."""
    counts: tuple[int, int] = store.sql.execute(
        """SELECT count(*) FILTER (WHERE seed != ?1 AND stored_at IS NULL),
                  count(*) FILTER (WHERE seed = ?1 AND rule = ?2 AND id NOT IN unlinked)
           FROM failing CROSS JOIN history USING (id) CROSS JOIN visits USING (id)
           WHERE dropped_at IS NULL AND crawl = ?3""",
        (Seed.FORMER, Rule.GRACE, crawl),
    ).fetchone()
    return counts


def published_dating(store: Store, url: str) -> tuple[int, Dating] | None:
    """With the URL's id."""
    row = store.sql.execute(
        """SELECT id, digest, recipe, lastmod, header_date, source, edit
           FROM urls CROSS JOIN history USING (id) WHERE key = ? AND dropped_at IS NULL""",
        (identity(url),),
    ).fetchone()
    return (row[0], Dating(*row[1:])) if row else None


def latest_date(store: Store, url_id: int) -> tuple[int | None, str | None, str | None]:
    """The lastmod that publishing the latest crawl gives a page, its source and its edit."""
    row = store.sql.execute(
        """SELECT lastmod, source, edit, 1 FROM changes WHERE id = ?1 AND cause IS NULL UNION ALL
           SELECT lastmod, source, edit, 2 FROM history WHERE id = ?1 ORDER BY 4""",
        (url_id,),
    ).fetchone()
    return row[:3] if row else (None, None, None)


def listed(store: Store, *, with_facts: bool) -> Iterator[Listed]:
    """The listed pages in a stable order, with the dates that publishing them would give."""
    facts = "(SELECT facts FROM responses r WHERE r.id = u.id)" if with_facts else "NULL"
    rows = store.sql.execute(
        f"""SELECT url, iif(c.id IS NULL, h.lastmod, c.lastmod), first_seen, {facts}
            FROM urls u CROSS JOIN visits v USING (id)
            LEFT JOIN changes c ON c.id = u.id LEFT JOIN history h ON h.id = u.id
            WHERE v.verdict = ? ORDER BY key""",
        (Verdict.LISTED,),
    )
    for url, lastmod, first_seen, document in rows:
        yield Listed(url, lastmod, first_seen, document and decode_facts(document))


def apply_changes(store: Store, now: int) -> None:
    sql = store.sql
    sql.execute(
        """INSERT INTO history SELECT id, digest, recipe, lastmod, header_date, ?, NULL,
           source, edit
           FROM changes WHERE cause IS NULL
           ON CONFLICT (id) DO UPDATE SET digest = excluded.digest,
           recipe = excluded.recipe, lastmod = excluded.lastmod,
           header_date = excluded.header_date, dropped_at = NULL,
           source = excluded.source, edit = excluded.edit""",
        (now,),
    )
    sql.execute(
        """UPDATE history SET dropped_at = ?
           WHERE id IN (SELECT id FROM changes WHERE cause NOT NULL)""",
        (now,),
    )
    sql.execute("DELETE FROM gone")
    sql.execute("DELETE FROM served_dates")
    sql.execute("DELETE FROM replaced")
    sql.execute("DELETE FROM unlinked")
    sql.execute(
        """INSERT INTO unlinked SELECT id FROM failing CROSS JOIN visits USING (id)
           WHERE seed = ? AND rule = ?""",
        (Seed.FORMER, Rule.GRACE),
    )
    sql.execute(
        """DELETE FROM remembered WHERE EXISTS (SELECT 1 FROM visits v WHERE v.id = remembered.id
           AND (depth NOT NULL OR status IN (404, 410) OR verdict IN (?, ?)))""",
        (Verdict.REDIRECTED, Verdict.EXTERNAL),
    )
