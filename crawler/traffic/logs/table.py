"""Writing `bot_visits`, and keeping its size bounded."""

from collections.abc import Iterable

from msgspec import Struct

from crawler.model import DAY
from crawler.store.database import Store
from crawler.store.notes import Note

MOST_UNMET = 500_000  # rows for URLs that no crawl knows
_UNMET_DAYS = 365
_UNMET = "NOT EXISTS (SELECT 1 FROM urls u WHERE u.key = bot_visits.key)"


class LogsNote(Note, kw_only=True):
    stored_as = "LogsNote"

    dropped_visits: int = 0  # of the rows that made room


class Tally(Struct, array_like=True, gc=False):
    """What some lines add to a row. An impostor who was counted earlier takes a visit away."""

    key: str
    engine: str
    spelling: str | None
    checksum: int  # of its engine and target
    visits: int = 0
    last_at: int = 0
    last_status: int = 0
    verified: int = 0
    verified_at: int = 0
    verified_status: int = 0


def add_tallies(store: Store, tallies: Iterable[tuple[object, ...]]) -> None:
    """Each is the fields of a `Tally`."""
    store.sql.executemany(
        """INSERT INTO bot_visits
           VALUES (?1, ?2, ?3, ?5, ?6, ?7, ?8, nullif(?9, 0), iif(?9, ?10, NULL))
           ON CONFLICT (key, engine) DO UPDATE SET
           visits = visits + ?5, verified = verified + ?8,
           last_at = max(last_at, ?6), last_status = iif(?6 >= last_at, ?7, last_status),
           verified_at = iif(?9 >= coalesce(verified_at, 1), ?9, verified_at),
           verified_status = iif(?9 >= coalesce(verified_at, 1), ?10, verified_status)""",
        tallies,
    )


def remove_impostors(store: Store) -> None:
    """After visits that had been counted as claimed were put to the test."""
    store.sql.execute("DELETE FROM bot_visits WHERE visits <= 0 OR last_at = 0")
    store.sql.execute(
        """UPDATE bot_visits
           SET verified = visits, last_at = verified_at, last_status = verified_status
           WHERE verified >= visits"""
    )


def drop_unmet(store: Store, end: int, most: int = MOST_UNMET) -> None:
    """Of the URLs that no crawl knows, drops those visited longest before the logs' `end`."""
    condition, bounds = "last_at < ?1", [end - _UNMET_DAYS * DAY]
    if store.value("SELECT count(*) FROM bot_visits") > most:
        first_too_many = store.sql.execute(
            f"""SELECT last_at, key, engine FROM bot_visits WHERE {_UNMET}
                ORDER BY last_at DESC, key DESC, engine DESC LIMIT 1 OFFSET ?""",
            (most,),
        ).fetchone()
        if first_too_many:
            condition += " OR (last_at, key, engine) <= (?2, ?3, ?4)"
            bounds += first_too_many
    rows = f"FROM bot_visits WHERE ({condition}) AND {_UNMET}"
    if visits := store.value(f"SELECT sum(visits) {rows}", *bounds):
        store.sql.execute(f"DELETE {rows}", bounds)
        store.save(LogsNote(dropped_visits=dropped_visits(store) + visits))


def dropped_visits(store: Store) -> int:
    return (store.load(LogsNote) or LogsNote()).dropped_visits


def forget_logs(store: Store) -> None:
    store.sql.execute("DELETE FROM bot_visits")
    store.sql.execute("DELETE FROM bot_hours")
    store.save(LogsNote())
