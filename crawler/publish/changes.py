"""How the latest finished crawl differs from what is published."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import astuple

from crawler.model import ChangeKind, Dating, Rule, Ruling, Verdict
from crawler.publish.guard import DECAY_SECONDS, TURNOVER, Cause
from crawler.publish.summary import Outcome
from crawler.store.database import Store

_SUSPICIOUS = f"cause = '{Cause.OTHER}' AND verdict NOT IN {tuple(map(str, TURNOVER))}"


class Change(NamedTuple):
    kind: ChangeKind
    url: str
    lastmod: int | None
    verdict: Verdict | None  # of a removed URL
    reason: str | None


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
        "INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?, NULL, NULL, NULL, ?, ?)",
        ((i, kind, *astuple(d)) for i, kind, d in dated),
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


def count_cause(store: Store, cause: Cause) -> int:
    return int(store.value("SELECT count(*) FROM changes WHERE cause = ?", cause))


def count_returning(store: Store) -> int:
    query = "SELECT count(*) FROM changes CROSS JOIN history USING (id) WHERE dropped_at NOT NULL"
    return int(store.value(query))


def count_suspicious(store: Store) -> int:
    return int(store.value(f"SELECT count(*) FROM changes WHERE {_SUSPICIOUS}"))


def count_lost_lately(store: Store, now: int) -> int:
    """Not those that are back, or that have since been deleted, moved or excluded."""
    return int(
        store.value(
            """SELECT count(*) FROM lost CROSS JOIN history USING (id) LEFT JOIN visits USING (id)
               WHERE dropped_at > ? AND NOT coalesce(
               verdict IN (?, ?) OR rule IN (?, ?, ?) OR status IN (404, 410), 0)""",
            now - DECAY_SECONDS,
            *(Verdict.LISTED, Verdict.REDIRECTED, Rule.PATTERN, Rule.NOT_INCLUDED, Rule.OMITTED),
        )
    )


def most_published_lately(store: Store, now: int) -> int:
    query = """SELECT max(listed - added + removed) FROM runs
               WHERE finished_at > ? AND outcome IN (?, ?)"""
    return store.value(query, now - DECAY_SECONDS, Outcome.PUBLISHED, Outcome.UNCHANGED) or 0


def note_lost(store: Store, now: int, *, is_settled: bool) -> None:
    """After a publish. `is_settled` if the user has accepted all losses so far."""
    if is_settled:
        store.sql.execute("DELETE FROM lost")
        return
    store.sql.execute(f"INSERT OR IGNORE INTO lost SELECT id FROM changes WHERE {_SUSPICIOUS}")
    store.sql.execute(
        """DELETE FROM lost WHERE NOT EXISTS
           (SELECT 1 FROM history h WHERE h.id = lost.id AND dropped_at > ?)""",
        (now - DECAY_SECONDS,),
    )


def note_gone(store: Store, now: int) -> None:
    """Counts one more crawl for each page that is gone, and forgets others that were asked for."""
    still = "SELECT id FROM changes WHERE cause IN (?, ?)"
    store.sql.execute(f"DELETE FROM gone WHERE id NOT IN ({still})", (Cause.GONE, Cause.UNASKED))
    store.sql.execute(
        """INSERT INTO gone SELECT id, ?2, 1 FROM changes WHERE cause = ?1
           ON CONFLICT (id) DO UPDATE SET crawls = crawls + 1""",
        (Cause.GONE, now),
    )


def next_of_kind(store: Store, kind: ChangeKind, after: int, limit: int) -> dict[int, Change]:
    """By their place in an order that puts the removals which the user asked for last."""
    is_asked_for = f"(cause IS '{Cause.SETTINGS}')"
    place = f"id + ({is_asked_for} << 40)" if kind is ChangeKind.REMOVED else "id"
    rows = store.sql.execute(
        f"""SELECT {place} AS place, (SELECT url FROM urls WHERE urls.id = changes.id), lastmod,
                   verdict, reason FROM changes WHERE place > ? AND kind = ? ORDER BY 1 LIMIT ?""",
        (after, kind, limit),
    )
    return {i: Change(kind, url, day, v and Verdict(v), why) for i, url, day, v, why in rows}


def of_kind(store: Store, kind: ChangeKind, limit: int = -1) -> Iterator[Change]:
    """In the order of their URLs; with a limit, the first that were met."""
    order = "key" if limit < 0 else "changes.id"
    rows = store.sql.execute(
        f"""SELECT url, lastmod, verdict, reason FROM changes CROSS JOIN urls USING (id)
            WHERE kind = ? ORDER BY {order} LIMIT ?""",
        (kind, limit),
    )
    for url, lastmod, verdict, reason in rows:
        yield Change(kind, url, lastmod, verdict and Verdict(verdict), reason)
