"""The log of runs, and forgetting what is no longer needed."""

import json
import sqlite3
from collections.abc import Mapping
from contextlib import suppress

from crawler.model import CHANGES, Verdict
from crawler.publish.changes import count_changes
from crawler.store.database import Store
from crawler.store.kept_html import prune_html
from crawler.store.notes import CrawlNote

_KEEP_DROPPED_SECONDS = 90 * 86_400
_KEEP_RUNS = 400


def log_run(
    store: Store, crawl: int, now: int, outcome: str, counts: Mapping[Verdict, int]
) -> None:
    changed = count_changes(store)
    left_out = {verdict: n for verdict, n in counts.items() if verdict is not Verdict.LISTED}
    figures = [changed[kind] for kind in CHANGES]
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
    sql.execute("DELETE FROM inherited WHERE id NOT IN (SELECT id FROM history)")
    sql.execute("DELETE FROM shelved")
    sql.execute("DELETE FROM responses WHERE id IN (SELECT id FROM visits WHERE NOT answered)")
    unmet = "SELECT id FROM urls WHERE id NOT IN (SELECT id FROM visits)"
    sql.execute(f"DELETE FROM responses WHERE id IN ({unmet})")
    sql.execute(
        """DELETE FROM texts WHERE rowid IN (SELECT rowid FROM texts t
           WHERE digest IS NOT (SELECT digest FROM history h WHERE h.id = t.id)
           AND digest IS NOT (SELECT digest FROM history_before b WHERE b.id = t.id)
           AND digest IS NOT (SELECT digest FROM responses r WHERE r.id = t.id))"""
    )
    prune_html(store)
    sql.execute("DELETE FROM template WHERE seen_at < ?", (now - _KEEP_DROPPED_SECONDS,))
    sql.execute(
        f"""DELETE FROM timeline WHERE at < ? AND field != 'robots_txt'
            AND id IN ({unmet} AND id NOT IN (SELECT id FROM history))""",
        (now - _KEEP_DROPPED_SECONDS,),
    )
    sql.execute(
        f"""DELETE FROM urls WHERE id IN ({unmet} AND id NOT IN (SELECT id FROM history)
            AND id NOT IN (SELECT id FROM remembered) AND id NOT IN (SELECT id FROM changes)
            AND id NOT IN (SELECT id FROM history_before)
            AND id NOT IN (SELECT id FROM timeline)
            AND id NOT IN (SELECT target FROM visits WHERE target NOT NULL))"""
    )


def shrink(store: Store, crawl: CrawlNote) -> None:
    """Gives the disk back what a runaway crawl took. SQLite itself only reuses it."""
    free, pages = store.value("PRAGMA freelist_count"), store.value("PRAGMA page_count")
    has_lost_a_trap = len(crawl.traps) < len(crawl.earlier_traps)
    # Texts that change every night leave up to half of the file free, and need it again.
    if free > pages * (0.1 if has_lost_a_trap else 0.6):
        store.commit()
        with suppress(sqlite3.OperationalError):  # a reader or a full disk: the next run will
            store.sql.execute("VACUUM")
