"""What is published, how the latest crawl differs from it, and making that crawl the new past."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from crawler.records import ChangeKind, Dating, Facts, Rule, Ruling, Verdict
from crawler.store.database import Store
from crawler.store.frontier import decode_facts
from crawler.store.urls import UrlIds
from crawler.urls.identity import identity

_KEEP_DROPPED_SECONDS = 90 * 86_400
_KEEP_RUNS = 400
_IS_CHANGE = f"kind != '{ChangeKind.LEARNED}'"


class Candidate(NamedTuple):
    """A listed page that is not in the history as it is now."""

    id: int
    url: str
    earlier: Dating | None
    is_published: bool
    digest: int | None  # None if the page could not be reached
    declared_date: int | None
    header_date: int | None


class Change(NamedTuple):
    kind: ChangeKind
    url: str
    lastmod: int | None
    verdict: Verdict | None  # of a removed URL
    reason: str | None


class Listed(NamedTuple):
    url: str
    lastmod: int | None
    first_seen: int | None
    facts: Facts | None


def adopt(store: Store, pages: Iterable[tuple[str, int | None]], now: int) -> None:
    """Makes the history agree with the URLs and dates found in the published files."""
    urls = UrlIds(store)
    store.sql.execute("UPDATE history SET dropped_at = ? WHERE dropped_at IS NULL", (now,))
    for url, lastmod in pages:
        store.sql.execute(
            """INSERT INTO history (id, lastmod, first_seen) VALUES (?, ?, ?)
               ON CONFLICT DO UPDATE SET dropped_at = NULL""",
            (urls.id(url), lastmod, now),
        )


def count_published(store: Store) -> int:
    return int(store.value("SELECT count(*) FROM history WHERE dropped_at IS NULL"))


def count_unreachable(store: Store) -> int:
    query = "SELECT count(*) FROM failing CROSS JOIN history USING (id) WHERE dropped_at IS NULL"
    return int(store.value(query))


def pages_by_minute(store: Store) -> list[tuple[int, int]]:
    """How many listed pages have their Last-Modified in each minute."""
    return store.sql.execute(
        """SELECT header_date / 60, count(*) FROM visits CROSS JOIN responses USING (id)
           WHERE verdict = ? AND answered AND header_date IS NOT NULL GROUP BY 1 ORDER BY 1""",
        (Verdict.LISTED,),
    ).fetchall()


def candidates(store: Store, recipe: int) -> Iterator[Candidate]:
    rows = store.sql.execute(
        """SELECT v.id, (SELECT url FROM urls u WHERE u.id = v.id),
                  h.id IS NOT NULL, dropped_at IS NULL, r.digest,
                  json_extract(facts, '$.declared_date'), r.header_date,
                  h.digest, h.recipe, lastmod, h.header_date
           FROM visits v LEFT JOIN history h USING (id)
           LEFT JOIN responses r ON r.id = v.id AND answered AND rule != ?3
           WHERE verdict = ?1 AND (h.id IS NULL OR dropped_at IS NOT NULL OR r.id IS NOT NULL
                                   AND (h.digest IS NOT r.digest OR h.recipe IS NOT ?2))""",
        (Verdict.LISTED, recipe, Rule.GRACE),
    )
    for url_id, url, is_known, is_kept, digest, declared, header, *earlier in rows:
        dating = Dating(*earlier) if is_known else None
        yield Candidate(url_id, url, dating, is_known and is_kept, digest, declared, header)


def published_dating(store: Store, url: str) -> Dating | None:
    row = store.sql.execute(
        """SELECT digest, recipe, lastmod, header_date FROM urls CROSS JOIN history USING (id)
           WHERE key = ? AND dropped_at IS NULL""",
        (identity(url),),
    ).fetchone()
    return Dating(*row) if row else None


def drops(store: Store) -> Iterator[tuple[int, str, Ruling, int | None]]:
    """Each published URL that is no longer listed, with its ruling and status."""
    rows = store.sql.execute(
        """SELECT v.id, u.url, verdict, evidence, rule, t.url, status
           FROM visits v CROSS JOIN history USING (id) CROSS JOIN urls u ON u.id = v.id
           LEFT JOIN urls t ON t.id = target
           WHERE verdict != ? AND dropped_at IS NULL""",
        (Verdict.LISTED,),
    )
    for url_id, url, verdict, evidence, rule, target, status in rows:
        yield url_id, url, Ruling(Verdict(verdict), evidence, Rule(rule), target or ""), status


def replace_changes(
    store: Store,
    dated: Iterable[tuple[int, ChangeKind, Dating]],
    removed: Iterable[tuple[int, Verdict, str, str]],
) -> None:
    """`removed` holds an id, its verdict, the reason in words and the guard's cause.

    It is read to its end before `dated` is begun.
    """
    store.sql.execute("DELETE FROM changes")
    store.sql.executemany(
        f"""INSERT INTO changes (id, kind, verdict, reason, cause)
            VALUES (?, '{ChangeKind.REMOVED}', ?, ?, ?)""",
        removed,
    )
    store.sql.executemany(
        "INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?, NULL, NULL, NULL)",
        ((i, kind, d.digest, d.recipe, d.lastmod, d.header_date) for i, kind, d in dated),
    )


def count_changes(store: Store) -> dict[ChangeKind, int]:
    counts = dict(store.sql.execute("SELECT kind, count(*) FROM changes GROUP BY kind"))
    return {kind: counts.get(kind, 0) for kind in ChangeKind}


def count_removed(store: Store) -> dict[Verdict, int]:
    rows = store.sql.execute(
        "SELECT verdict, count(*) FROM changes WHERE verdict NOT NULL GROUP BY 1 ORDER BY 2 DESC"
    )
    return {Verdict(verdict): count for verdict, count in rows}


def count_unexcused(store: Store, excused: str, patient: str, crawls: int, since: float) -> int:
    """Drops but those of cause `excused`, and of cause `patient` seen often and long enough."""
    return int(
        store.value(
            """SELECT count(*) FROM changes LEFT JOIN gone USING (id) WHERE cause != ?
               AND NOT (cause = ? AND coalesce(crawls + 1 >= ? AND since <= ?, 0))""",
            *(excused, patient, crawls, since),
        )
    )


def note_gone(store: Store, cause: str, now: int) -> None:
    """Counts one more crawl for each drop of this cause, and forgets all others."""
    of_cause = "SELECT id FROM changes WHERE cause = ?1"
    store.sql.execute(f"DELETE FROM gone WHERE id NOT IN ({of_cause})", (cause,))
    store.sql.execute(
        """INSERT INTO gone SELECT id, ?2, 1 FROM changes WHERE cause = ?1
           ON CONFLICT DO UPDATE SET crawls = crawls + 1""",
        (cause, now),
    )


def changes(store: Store, kind: ChangeKind, limit: int = -1) -> Iterator[Change]:
    """In the order of their URLs; with a limit, the first that were met."""
    order = "key" if limit < 0 else "changes.id"
    rows = store.sql.execute(
        f"""SELECT url, lastmod, verdict, reason FROM changes CROSS JOIN urls USING (id)
            WHERE kind = ? ORDER BY {order} LIMIT ?""",
        (kind, limit),
    )
    for url, lastmod, verdict, reason in rows:
        yield Change(kind, url, lastmod, verdict and Verdict(verdict), reason)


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
        """INSERT INTO history SELECT id, digest, recipe, lastmod, header_date, ?, NULL
           FROM changes WHERE cause IS NULL ON CONFLICT DO UPDATE SET digest = excluded.digest,
           recipe = excluded.recipe, lastmod = excluded.lastmod,
           header_date = excluded.header_date, dropped_at = NULL""",
        (now,),
    )
    sql.execute(
        """UPDATE history SET dropped_at = ?
           WHERE id IN (SELECT id FROM changes WHERE cause NOT NULL)""",
        (now,),
    )
    sql.execute("DELETE FROM gone")
    sql.execute(
        """DELETE FROM remembered WHERE EXISTS (SELECT 1 FROM visits v WHERE v.id = remembered.id
           AND (depth NOT NULL OR status IN (404, 410) OR verdict IN (?, ?)))""",
        (Verdict.REDIRECTED, Verdict.EXTERNAL),
    )


def log_run(
    store: Store, crawl: int, now: int, outcome: str, counts: Mapping[Verdict, int]
) -> None:
    changed = count_changes(store)
    left_out = {verdict: n for verdict, n in counts.items() if verdict is not Verdict.LISTED}
    figures = [changed[kind] for kind in (ChangeKind.ADDED, ChangeKind.REMOVED, ChangeKind.CHANGED)]
    store.sql.execute(
        "INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        (crawl, now, outcome, counts.get(Verdict.LISTED, 0), *figures, json.dumps(left_out)),
    )
    store.sql.execute("DELETE FROM runs WHERE crawl <= ?", (crawl - _KEEP_RUNS,))


def last_run(store: Store) -> tuple[int, str] | None:
    """When the latest finished run ended, and how."""
    query = "SELECT finished_at, outcome FROM runs ORDER BY crawl DESC LIMIT 1"
    row: tuple[int, str] | None = store.sql.execute(query).fetchone()
    return row


def prune(store: Store, now: int) -> None:
    """Forgets what nothing refers to any more, so that the file stops growing.

    Every link of a response that a visit rests on has a visit of its own, so none is left dangling.
    """
    sql = store.sql
    sql.execute("DELETE FROM history WHERE dropped_at < ?", (now - _KEEP_DROPPED_SECONDS,))
    sql.execute("DELETE FROM responses WHERE id IN (SELECT id FROM visits WHERE NOT answered)")
    unmet = "SELECT id FROM urls WHERE id NOT IN (SELECT id FROM visits)"
    sql.execute(f"DELETE FROM responses WHERE id IN ({unmet})")
    sql.execute(
        f"""DELETE FROM urls WHERE id IN ({unmet} AND id NOT IN (SELECT id FROM history)
            AND id NOT IN (SELECT id FROM remembered) AND id NOT IN (SELECT id FROM changes)
            AND id NOT IN (SELECT target FROM visits WHERE target NOT NULL))"""
    )


def queue_for_indexnow(store: Store, now: int) -> None:
    store.sql.execute(
        f"""INSERT OR REPLACE INTO outbox
            SELECT url, ? FROM changes CROSS JOIN urls USING (id) WHERE {_IS_CHANGE}""",
        (now,),
    )
    store.sql.execute("DELETE FROM outbox WHERE queued_at < ?", (now - _KEEP_DROPPED_SECONDS,))


def outbox(store: Store, limit: int) -> list[str]:
    return [url for (url,) in store.sql.execute("SELECT url FROM outbox LIMIT ?", (limit,))]


def clear_outbox(store: Store, urls: Iterable[str]) -> None:
    store.sql.executemany("DELETE FROM outbox WHERE url = ?", ((url,) for url in urls))


def count_outbox(store: Store) -> int:
    return int(store.value("SELECT count(*) FROM outbox"))
