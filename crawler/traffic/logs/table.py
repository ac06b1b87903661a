"""Writing `bot_visits`."""

from collections.abc import Iterable

from msgspec import Struct

from crawler.store.database import Store
from crawler.traffic.logs.note import LogsNote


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
    """Each is the fields of a `Tally`. OR FAIL spares SQLite a journal for every row."""
    store.sql.executemany(
        """INSERT OR FAIL INTO bot_visits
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


def forget_logs(store: Store) -> None:
    store.sql.execute("DELETE FROM bot_visits")
    store.sql.execute("DELETE FROM bot_hours")
    store.save(LogsNote())
