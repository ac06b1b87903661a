"""Lending the site's budget to executors, so that its limits hold for all of them together."""

import asyncio
from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from crawler.engine.throttle import Budget
from crawler.engine.workers.messages import Executor, Order, Report
from crawler.model import Failure, Job, Record, Rule
from crawler.net.cookies import Cookie
from crawler.net.retry import REFUSALS

# Up to this pace one process is plenty, and only one can keep the gaps between requests even.
_ONE_EXECUTOR_INTERVAL = 1 / 200
_MAX_BACKLOG = 256
_MAX_LOSSES = 3
_MAX_COOKIES = 500


@dataclass
class Share:
    """An executor's part of the budget, and the jobs that it holds."""

    cookies: list[Cookie]  # yet to be sent to it
    held: dict[int, Job] = field(default_factory=dict)
    serial: int = 0  # of its latest order
    slots: int = 0
    interval: float = 0.0
    excess: int = 0  # requests that may still be under way from a larger, earlier share
    batch_size: float = 0.0  # how many records its reports have carried lately
    awaits_order: bool = False

    @property
    def claimed(self) -> int:
        return max(self.slots, min(self.excess, len(self.held)))


class Allotment(NamedTuple):
    """What an executor may do from now on."""

    slots: int
    interval: float
    max_backlog: int  # jobs that it may hold beyond its slots


class Pool:
    """Divides jobs and the budget among executors, which together never exceed it.

    Every job that it takes comes back as exactly one record, even if executors are lost.
    """

    def __init__(self) -> None:
        self.news = asyncio.Event()
        self._shares: dict[Executor, Share] = {}
        self._records: list[Record] = []
        self._unsent: deque[Job] = deque()
        self._losses: Counter[int] = Counter()
        self._cookies: dict[str, Cookie] = {}
        self._error: Exception | None = None

    def add(self, executor: Executor) -> None:
        self._shares[executor] = Share(list(self._cookies.values()))
        self.news.set()

    def lose(self, executor: Executor) -> None:
        """Its jobs go to the others, but for one that has been lost too often."""
        share = self._shares.pop(executor, None)
        for job in share.held.values() if share else ():
            self._losses[job.ticket] += 1
            # An allowance may have been used up, so only the loop can give another.
            if self._losses[job.ticket] <= _MAX_LOSSES and not job.allowance:
                self._unsent.append(job)
            else:
                failure = Failure(Rule.CRASH, "every worker that took this URL died")
                self._records.append(Record(job.ticket, failure=failure, requests=job.allowance))
        self.news.set()

    def fail(self, error: Exception) -> None:
        """No executor can go on: the next `collect` raises `error`."""
        self._error = error
        self.news.set()

    def receive(self, executor: Executor, report: Report) -> None:
        share = self._shares.get(executor)
        if share is None:
            return
        for record in report.records:
            del share.held[record.ticket]
            share.awaits_order |= record.status in REFUSALS
        self._records += report.records
        self._unsent.extend(share.held.pop(ticket) for ticket in report.returned)
        if report.serial == share.serial:
            share.excess = report.active
        share.batch_size = max(len(report.records), 0.9 * share.batch_size)
        if report.cookies:
            self.share_cookies(report.cookies, share)
        self.news.set()

    def share_cookies(self, cookies: list[Cookie], source: Share | None = None) -> None:
        latest = {_cookie_key(cookie): cookie for cookie in cookies}
        self._cookies.update(latest)
        while len(self._cookies) > _MAX_COOKIES:
            del self._cookies[next(iter(self._cookies))]
        for share in self._shares.values():
            if share is not source:
                share.cookies = [*share.cookies, *latest.values()][-_MAX_COOKIES:]

    def collect(self) -> list[Record]:
        if self._error and not self._records:
            raise self._error
        self.news.clear()
        records, self._records = self._records, []
        return records

    def dispatch(self, take: Callable[[int], list[Job]], budget: Budget) -> None:
        """Brings every executor's share up to date, and tops up its jobs from `take`."""
        shares = list(self._shares.values())
        allotments = self._allot(budget)
        batches: list[list[Job]] = [[] for _ in shares]
        for with_backlog in (False, True):  # idle slots come first, wherever they are
            for share, allotted, batch in zip(shares, allotments, batches, strict=True):
                room = allotted.slots - len(share.held) - len(batch)
                if with_backlog and allotted.slots:
                    room += min(allotted.slots + int(3 * share.batch_size), allotted.max_backlog)
                if room > 0:
                    batch += self._next_jobs(take, room)
        for executor, batch, allotted in zip(list(self._shares), batches, allotments, strict=True):
            share = self._shares[executor]
            is_unchanged = (allotted.slots, allotted.interval) == (share.slots, share.interval)
            if not is_unchanged or batch or budget.pause or share.awaits_order:
                self._send(executor, batch, allotted, budget.pause)

    def _allot(self, budget: Budget) -> list[Allotment]:
        """One for each share, in order."""
        shares = list(self._shares.values())
        is_slow = budget.interval > _ONE_EXECUTOR_INTERVAL
        sharing = min(1 if is_slow else len(shares), budget.slots)
        return [
            Allotment(slots, budget.interval * sharing, 0 if is_slow else _MAX_BACKLOG)
            for slots in divide_slots(shares, budget.slots, sharing)
        ]

    def _next_jobs(self, take: Callable[[int], list[Job]], count: int) -> list[Job]:
        jobs = [self._unsent.popleft() for _ in range(min(count, len(self._unsent)))]
        return jobs + take(count - len(jobs))

    def _send(self, executor: Executor, jobs: list[Job], allotted: Allotment, pause: float) -> None:
        share = self._shares[executor]
        slots, interval, _ = allotted
        if slots < share.slots:
            share.excess = share.claimed
        share.serial += 1
        share.slots, share.interval, share.awaits_order = slots, interval, False
        share.held.update((job.ticket, job) for job in jobs)
        cookies, share.cookies = share.cookies, []
        executor.send(Order(share.serial, jobs, slots, interval, pause, cookies))


class Runner(Protocol):
    """Keeps a pool supplied with executors."""

    @property
    def pool(self) -> Pool: ...

    def expect(self, queued: int) -> None:
        """Hears, often, how much work is waiting."""

    async def close(self) -> None: ...


def divide_slots(shares: list[Share], slots: int, sharing: int) -> list[int]:
    """Evenly among the first `sharing`, except that a slot moves only once it has been let go."""
    free = max(0, slots - sum(share.claimed for share in shares))
    parts = []
    for place, share in enumerate(shares):
        due = (slots + place) // sharing if place < sharing else 0
        part = min(due, share.claimed + free)
        free -= max(0, part - share.claimed)
        parts.append(part)
    return parts


def _cookie_key(cookie: Cookie) -> str:
    """A later cookie of the same name and path replaces an earlier one."""
    first, *attributes = cookie[1].split(";")
    paths = [each.strip() for each in attributes if each.strip().lower().startswith("path=")]
    return f"{first.partition('=')[0]};{paths[-1] if paths else cookie[0].rpartition('/')[0]}"
