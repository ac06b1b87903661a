"""The URLs that IndexNow has yet to accept."""

from collections.abc import Iterable

from crawler.model import ChangeKind
from crawler.store.database import Store

_KEEP_SECONDS = 90 * 86_400


def queue_changes(store: Store, now: int) -> None:
    store.sql.execute(
        """INSERT OR REPLACE INTO outbox
           SELECT url, ? FROM changes CROSS JOIN urls USING (id) WHERE kind != ?""",
        (now, ChangeKind.LEARNED),
    )
    store.sql.execute("DELETE FROM outbox WHERE queued_at < ?", (now - _KEEP_SECONDS,))


def waiting(store: Store, limit: int) -> list[str]:
    return [url for (url,) in store.sql.execute("SELECT url FROM outbox LIMIT ?", (limit,))]


def clear(store: Store, urls: Iterable[str]) -> None:
    store.sql.executemany("DELETE FROM outbox WHERE url = ?", ((url,) for url in urls))


def count(store: Store) -> int:
    return int(store.value("SELECT count(*) FROM outbox"))
