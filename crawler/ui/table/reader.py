"""Reading a state file for minutes on end, without holding up a crawl that writes to it."""

import asyncio
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from typing import TypeVar

from crawler.errors import SitecombError
from crawler.store.database import Store
from crawler.ui.audited import MovedOnError

Result = TypeVar("Result")

_BATCH_ROWS = 500
_CACHE_KIB = 4096  # each page is read once


def visits_in_batches(store: Store) -> Iterator[dict[int, int]]:
    """Ids by `seq`. Each batch has a view of its own, as one long view would bloat the WAL."""
    store.sql.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
    every_note = "SELECT group_concat(value) FROM notes"  # each step of a run alters them
    notes = store.value(every_note)
    query, last = "SELECT seq, id FROM visits WHERE seq > ? ORDER BY seq LIMIT ?", -1
    while batch := dict(store.sql.execute(query, (last, _BATCH_ROWS))):
        yield batch
        last = max(batch)
        store.commit()
        store.sql.execute("BEGIN")
        if store.value(every_note) != notes:
            raise MovedOnError


def _started(work: Callable[[], Result]) -> Future[Result]:
    """Not in a pool's thread, which the app would wait for when it is stopped."""
    future: Future[Result] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


async def in_background(work: Callable[[], Result]) -> Result:
    return await asyncio.wrap_future(_started(work))


class Reader:
    """Work in the background, which tells its progress to `advance`."""

    def __init__(self) -> None:
        self.share = 0.0  # of the work that is done
        self.is_wanted = True
        self._future: Future[None] = Future()

    def start(self, work: Callable[[], None]) -> None:
        self._future = _started(work)

    @property
    def has_failed(self) -> bool:
        return self._future.done() and self._future.exception() is not None

    def wait(self, seconds: float | None = None) -> bool:
        """Whether the work is done. Raises what ended it, if anything did."""
        try:
            self._future.result(seconds)
        except TimeoutError:
            return False
        return True

    def advance(self, share: float) -> None:
        if not self.is_wanted:
            raise SitecombError("Another table or search took the place of this one. Try again.")
        self.share = share
