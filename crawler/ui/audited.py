"""A site's latest crawl with its audit, for all the views. The state is never written or locked.

A state that holds its audit is read as it is. Any other (a crawl that is unfinished, or ran without
--audit) is audited once in a temporary copy, which all requests share.
"""

import asyncio
import shutil
import tempfile
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from aiohttp import web

from crawler.api.stored import latest_crawl
from crawler.audit.tables.note import AuditNote, current_note
from crawler.engine.workers.child import ChildProcess
from crawler.errors import SitecombError
from crawler.store.database import Store, open_store, peek_store
from crawler.store.migrations import STEPS, latest_format, stored_format
from crawler.store.notes import CrawlNote
from crawler.ui.audited_copy import run_audit
from crawler.ui.children import answer_of
from crawler.ui.replies import NotCrawledError, state_of
from crawler.version import VERSION

Result = TypeVar("Result")

_KEPT_COPIES = 3
_QUICK_SECONDS = 5  # a copy that takes no longer is made whenever the crawl has moved on
_REST = 10  # a slower one only after this many times as long as it took


class MovedOnError(SitecombError):
    def __init__(self) -> None:
        super().__init__("A new crawl began while this one was being read. Reload the page.")


class Audited:
    """A copy is deleted once nothing refers to this. `stamp` differs whenever the content may."""

    def __init__(self, path: Path, stamp: str) -> None:
        self.path, self.stamp = path, stamp

    @contextmanager
    def open(self) -> Iterator[tuple[Store, CrawlNote, AuditNote]]:
        """It blocks, so it is for a thread."""
        with open_store(self.path) as store:
            if (audit := _finished_audit(store)) is None:
                raise MovedOnError
            yield store, latest_crawl(store), audit


class _Look(NamedTuple):
    """What a glance at a state file tells."""

    state: Path
    stamp: str
    crawl: CrawlNote
    is_audited: bool

    @property
    def stage(self) -> tuple[int, str]:
        return self.crawl.number, self.crawl.phase


def _finished_audit(store: Store) -> AuditNote | None:
    note = current_note(store)
    return note if note and note.version == VERSION else None


def _look_at(state: Path) -> _Look:
    stamp = stamp_of(state)  # first, so that it is never newer than what is read under it
    with peek_store(state) as store:
        if (crawl := store.load(CrawlNote)) is None:
            raise NotCrawledError
        is_current = stored_format(store.sql) == latest_format(STEPS)
        is_audited = is_current and _finished_audit(store) is not None
    return _Look(state, stamp, crawl, is_audited)


def stamp_of(state: Path) -> str:
    """Each commit touches the file or its log. A reader only makes an empty log."""
    marks = []
    for path in (state, Path(f"{state.resolve()}-wal")):
        with suppress(FileNotFoundError):
            if (status := path.stat()).st_size:
                marks.append((status.st_ino, status.st_size, status.st_mtime_ns))
    return f"{state} {marks}"


class _Copy:
    def __init__(self, look: _Look) -> None:
        self._look, self._due_at = look, float("inf")
        self.made = asyncio.create_task(self._make())

    def serves(self, look: _Look, *, renew: bool) -> bool:
        if self.made.done() and (self.made.cancelled() or self.made.exception()):
            return False
        if look == self._look:
            return True
        if look.crawl.phase == "closed" or look.stage != self._look.stage:
            return False
        return not renew or time.monotonic() < self._due_at

    async def _make(self) -> Audited:
        started, folder = time.monotonic(), Path(tempfile.mkdtemp(prefix="sitecomb-"))
        audited = Audited(folder / "state.db", f"copy of {self._look.stamp}")
        weakref.finalize(audited, shutil.rmtree, folder, ignore_errors=True)
        if refusal := await answer_of(ChildProcess(run_audit), (self._look.state, audited.path)):
            raise SitecombError(refusal)
        seconds = time.monotonic() - started
        self._due_at = 0 if seconds < _QUICK_SECONDS else time.monotonic() + _REST * seconds
        return audited


_COPIES = web.AppKey("copies", dict[Path, _Copy])


async def _look_for(request: web.Request) -> _Look:
    return await asyncio.to_thread(lambda: _look_at(state_of(request)))


async def crawl_of(request: web.Request) -> CrawlNote:
    """At once, as it waits for no audit."""
    return (await _look_for(request)).crawl


async def audited_of(request: web.Request, *, renew: bool = False) -> Audited:
    """A crawl that goes on is shown as it was when the page loaded, so that the views agree.

    `renew` is for that load.
    """
    look, copies = await _look_for(request), request.app[_COPIES]
    copy = copies.pop(look.state, None)
    if look.is_audited:
        return Audited(look.state, look.stamp)
    if not (copy and copy.serves(look, renew=renew)):
        copy = _Copy(look)
    if len(copies) == _KEPT_COPIES:
        del copies[next(iter(copies))]
    copies[look.state] = copy
    return await asyncio.shield(copy.made)


async def reading_audited(
    request: web.Request, read: Callable[[Store, CrawlNote, AuditNote], Result]
) -> Result:
    """Calls `read` in a thread, on one view of the site's latest crawl."""
    audited = await audited_of(request)

    def run() -> Result:
        with audited.open() as opened:
            return read(*opened)

    return await asyncio.to_thread(run)


def install(app: web.Application) -> None:
    app[_COPIES] = {}
