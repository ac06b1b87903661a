"""The comparisons that are under way, and the last few that have ended."""

import asyncio
import secrets
import shutil
import tempfile
import time
import weakref
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from crawler.compare.table import COLUMNS
from crawler.engine.workers.child import ChildProcess
from crawler.engine.workers.crashes import ChildError
from crawler.errors import SitecombError, UsageError
from crawler.export.table import Row, Table
from crawler.sites.status import find_state
from crawler.store.database import is_blank, peek_crawl
from crawler.ui.children import answer_of
from crawler.ui.folder import SitesFolder
from crawler.ui.secrets import Secrets
from crawler.ui.sites.comparing import Order, Refusal, run_comparison

_KEPT = 3
_ANSWER_SECONDS = 1  # after which the page is told to ask again
_ABANDONED_SECONDS = 10


def order_for(folder: SitesFolder, names: Sequence[str], rules: Sequence[str]) -> tuple[Order, str]:
    """Of our site and the other. The text differs whenever the result may. It blocks."""
    settings, states, crawls = [folder.config(name).settings for name in names], [], []
    for name, each in zip(names, settings, strict=True):
        state = find_state(each)
        crawl = state and not is_blank(state) and peek_crawl(state)
        if not state or not crawl:
            raise UsageError(f"{name} has not been crawled yet. Crawl it first.")
        if crawl.phase == "crawling":
            raise UsageError(f"The latest crawl of {name} has not finished. Let it end first.")
        states.append(state)
        crawls.append((crawl.number, crawl.progressed_at))
    ours, theirs = states
    if ours.samefile(theirs):
        raise UsageError("That would compare a crawl with itself. Choose another site.")
    return Order(ours, theirs, tuple(rules), Secrets(*settings)), repr((states, crawls, rules))


class Comparison:
    """It ends early once nobody waits for it. Its file goes when nothing refers to it."""

    def __init__(self, order: Order) -> None:
        self.id, self._asked_at = secrets.token_hex(8), time.monotonic()
        folder = tempfile.mkdtemp(prefix="sitecomb-")
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        self._rows = Path(folder, "rows.jsonl")
        self._task = asyncio.create_task(self._follow(order))

    @property
    def is_running(self) -> bool:
        return not self._task.done()

    @property
    def was_abandoned(self) -> bool:
        return self._task.done() and self._task.result() is None

    @property
    def has_result(self) -> bool:
        return self._task.done() and isinstance(self._task.result(), bytes)

    async def answer(self) -> bytes | Refusal | None:
        """The result as JSON, or why there is none. None if it is still at work."""
        self._asked_at = time.monotonic()
        with suppress(TimeoutError):
            return await asyncio.wait_for(asyncio.shield(self._task), _ANSWER_SECONDS)
        return None

    def table(self) -> Table:
        def rows() -> Iterator[Row]:
            with self._rows.open("rb") as file:
                yield from map(msgspec.json.decode, file)

        return Table("comparison", COLUMNS, rows())

    def _end_if_abandoned(self) -> None:
        if time.monotonic() - self._asked_at > _ABANDONED_SECONDS:
            raise TimeoutError

    async def _follow(self, order: Order) -> bytes | Refusal | None:
        child = ChildProcess(run_comparison)
        answer: bytes | Refusal
        try:
            answer = await answer_of(child, (order, self._rows), self._end_if_abandoned)
        except TimeoutError:
            return None
        except ChildError as error:
            answer = Refusal(order.secrets.hide(f"The comparison broke off: {error}."), False)
        return answer


class Comparisons:
    def __init__(self) -> None:
        self._known: dict[str, Comparison] = {}

    async def ask(self, order: Order, key: str) -> dict[str, object]:
        """Starts it, unless it has been. `content` is None while it is at work."""
        comparison = self._known.pop(key, None)
        if comparison is None or comparison.was_abandoned:
            comparison = Comparison(order)
        self._known[key] = comparison
        ended = [each for each, known in self._known.items() if not known.is_running]
        for each in ended[:-_KEPT]:
            del self._known[each]
        answer = await comparison.answer()
        if isinstance(answer, Refusal):
            self._known.pop(key, None)
            raise (UsageError if answer.is_usage else SitecombError)(answer.message)
        return {"id": comparison.id, "content": answer and msgspec.Raw(answer)}

    def table(self, wanted: str) -> Table:
        for comparison in self._known.values():
            if comparison.id == wanted and comparison.has_result:
                return comparison.table()
        raise UsageError("That comparison is no longer kept. Reload the page.")
