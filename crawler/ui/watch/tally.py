"""Counting the verdicts of a crawl under way, at a cost that does not grow with its size."""

from collections import Counter
from typing import NamedTuple

from crawler.model import Verdict
from crawler.store.database import Store

BLOCK = 4096  # rows of `visits`


class _Block(NamedTuple):
    verdicts: Counter[Verdict]
    requested: int


class Tally:
    """Keeps counts for blocks of rows, and counts again only those that the crawl is working on.

    A crawl adds rows at the end, and answers queued ones from the front. It seldom changes others,
    and one more block is counted each time, in turn, to catch those.
    """

    def __init__(self, block: int = BLOCK) -> None:
        self._size = block
        self._blocks: list[_Block] = []
        self._turn = 0

    def update(self, store: Store) -> None:
        blocks, known = self._blocks, max(0, len(self._blocks) - 1)
        needed = (store.value("SELECT max(seq) FROM visits") or 0) // self._size + 1
        blocks[min(known, needed) :] = [self._count(store, n) for n in range(known, needed)]
        settled = range(min(known, needed))
        for number in (n for n in settled if blocks[n].verdicts[Verdict.QUEUED]):
            before, blocks[number] = blocks[number], self._count(store, number)
            if blocks[number] == before and not before.requested:
                break
        if settled:
            self._turn = (self._turn + 1) % len(settled)
            blocks[self._turn] = self._count(store, self._turn)

    @property
    def verdicts(self) -> Counter[Verdict]:
        total: Counter[Verdict] = Counter()
        for block in self._blocks:
            total.update(block.verdicts)
        return total

    @property
    def requested(self) -> int:
        return sum(block.requested for block in self._blocks)

    @property
    def queue_start(self) -> int:
        """No row before this one is queued."""
        waiting = (n for n, block in enumerate(self._blocks) if block.verdicts[Verdict.QUEUED])
        return next(waiting, 0) * self._size

    @property
    def front(self) -> tuple[int, int]:
        """The first and last row of the stretch that holds the latest answers."""
        last = max((n for n, block in enumerate(self._blocks) if block.requested), default=0)
        return (last - 1) * self._size, (last + 1) * self._size

    def _count(self, store: Store, number: int) -> _Block:
        rows = store.sql.execute(
            """SELECT coalesce(verdict, ?), count(*), count(status) FROM visits
               WHERE seq BETWEEN ? AND ? GROUP BY 1""",
            (Verdict.QUEUED, number * self._size, (number + 1) * self._size - 1),
        ).fetchall()
        verdicts = Counter({Verdict(verdict): count for verdict, count, _ in rows})
        return _Block(verdicts, sum(requested for *_, requested in rows))
