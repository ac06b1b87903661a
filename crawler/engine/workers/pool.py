"""Lending the site's budget to lanes, so that its limits hold for all of them together."""

import asyncio
import time
from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from crawler.engine.throttle import Budget
from crawler.engine.workers.messages import Lane, Order, Report
from crawler.model import Failure, Job, Record, Rule
from crawler.net.fetcher import Cookie
from crawler.net.retry import REFUSALS

# Up to this pace one process is plenty, and only one can keep the gaps between requests even.
_ONE_LANE_INTERVAL = 1 / 200
_MAX_BACKLOG = 256
_MAX_SPREAD_BACKLOG = 4_096  # distant lanes report a few times a second
_MAX_LOSSES = 3
_MAX_COOKIES = 500
_ROUNDING = 1e-6


@dataclass
class _Seat:
    """The pool's view of one lane."""

    cookies: list[Cookie]
    held: dict[int, Job] = field(default_factory=dict)
    serial: int = 0
    slots: int = 0
    interval: float = 0.0
    overhang: int = 0  # requests that may still be under way from a larger, earlier share
    former_pace: float = 0.0  # a quicker one, which it keeps until it takes its last order
    appetite: float = 0.0  # how many records its reports have carried lately
    awaits_order: bool = False

    @property
    def claimed(self) -> int:
        return max(self.slots, min(self.overhang, len(self.held)))

    @property
    def pace(self) -> float:
        """The requests a second that it may be making under a rate limit."""
        return max(1 / self.interval, self.former_pace) if self.interval and self.claimed else 0.0


class _Reserve(NamedTuple):
    """The share of a lost lane, which it may still be using."""

    until: float
    slots: int
    pace: float


class Pool:
    """`spread` shares even a slow pace among all lanes, for work that is heavy per request."""

    def __init__(self, *, spread: bool = False) -> None:
        self.news = asyncio.Event()
        self._spread = spread
        self._max_backlog = _MAX_SPREAD_BACKLOG if spread else _MAX_BACKLOG
        self._seats: dict[Lane, _Seat] = {}
        self._records: list[Record] = []
        self._unsent: deque[Job] = deque()
        self._losses: Counter[int] = Counter()
        self._cookies: dict[str, Cookie] = {}
        self._reserves: list[_Reserve] = []
        self._most_slots = 0  # reserves come off this, or a narrowed window could leave nothing
        self._error: Exception | None = None

    def add(self, lane: Lane) -> None:
        self._seats[lane] = _Seat(list(self._cookies.values()))
        self.news.set()

    def lose(self, lane: Lane, *, keep_share_for: float = 0) -> None:
        """The lane is gone. Its jobs go to the others, unless one keeps taking lanes with it.

        A spread pool lends the lane's share to nobody for `keep_share_for` seconds.
        """
        seat = self._seats.pop(lane, None)
        if seat and seat.held and keep_share_for:
            until = time.monotonic() + keep_share_for
            self._reserves.append(_Reserve(until, seat.claimed, seat.pace))
        for job in seat.held.values() if seat else ():
            self._losses[job.ticket] += 1
            if self._losses[job.ticket] <= _MAX_LOSSES:
                self._unsent.append(job)
            else:
                failure = Failure(Rule.CRASH, "every worker that took this URL died")
                self._records.append(Record(job.ticket, failure=failure))
        self.news.set()

    def fail(self, error: Exception) -> None:
        """No lane can go on: the next `collect` raises `error`."""
        self._error = error
        self.news.set()

    def receive(self, lane: Lane, report: Report) -> None:
        seat = self._seats.get(lane)
        if seat is None:
            return
        for record in report.records:
            del seat.held[record.ticket]
            seat.awaits_order |= record.status in REFUSALS
        self._records += report.records
        self._unsent.extend(seat.held.pop(ticket) for ticket in report.returned)
        if report.serial == seat.serial:
            seat.overhang, seat.former_pace = report.active, 0.0
        seat.appetite = max(len(report.records), 0.9 * seat.appetite)
        if report.cookies:
            self.share_cookies(report.cookies, seat)
        self.news.set()

    def share_cookies(self, cookies: list[Cookie], source: _Seat | None = None) -> None:
        latest = {_cookie_key(cookie): cookie for cookie in cookies}
        self._cookies.update(latest)
        while len(self._cookies) > _MAX_COOKIES:
            del self._cookies[next(iter(self._cookies))]
        for seat in self._seats.values():
            if seat is not source:
                seat.cookies = [*seat.cookies, *latest.values()][-_MAX_COOKIES:]

    def collect(self) -> list[Record]:
        if self._error and not self._records:
            raise self._error
        self.news.clear()
        records, self._records = self._records, []
        return records

    def dispatch(self, take: Callable[[int], list[Job]], budget: Budget) -> None:
        """Brings every lane's share up to date, and tops up its jobs from `take`."""
        seats = list(self._seats.values())
        is_slow = budget.interval > _ONE_LANE_INTERVAL and not self._spread
        if self._spread:
            shares, intervals = self._spread_out(seats, budget)
            if not any(shares) and not self._unsent:
                self._unsent.extend(take(1))  # the engine waits for news only while a job is out
        else:
            sharing = min(1 if is_slow else len(seats), budget.slots)
            shares = self._shares(seats, budget.slots, sharing)
            intervals = [budget.interval * sharing] * len(seats)
        parcels: list[list[Job]] = [[] for _ in seats]
        for with_backlog in (False, True):  # idle slots come first, wherever they are
            for seat, share, parcel in zip(seats, shares, parcels, strict=True):
                room = share - len(seat.held) - len(parcel)
                if with_backlog and share and not is_slow:
                    room += min(share + int(3 * seat.appetite), self._max_backlog)
                if room > 0:
                    parcel += self._next_jobs(take, room)
        orders = zip(list(self._seats), parcels, shares, intervals, strict=True)
        for lane, parcel, share, interval in orders:
            self._send(lane, parcel, share, interval, budget.pause)

    def _spread_out(self, seats: list[_Seat], budget: Budget) -> tuple[list[int], list[float]]:
        """Each lane's slots and interval. Like a slot, pace moves only once it has been let go.

        Lanes cannot time their requests by each other, so each gets a whole number of requests a
        second: then no second holds too many, however they fall.
        """
        now = time.monotonic()
        self._reserves = [each for each in self._reserves if each.until > now]
        self._most_slots = max(self._most_slots, budget.slots)
        unreserved = self._most_slots - sum(each.slots for each in self._reserves)
        slots = max(0, min(budget.slots, unreserved))
        if not budget.interval:
            return self._shares(seats, slots, min(len(seats), slots)), [0.0] * len(seats)
        rate = 1 / budget.interval - sum(each.pace for each in self._reserves)
        whole = int(rate + _ROUNDING)
        sharing = min(len(seats), slots, max(1, whole)) if rate > _ROUNDING else 0
        shares = self._shares(seats, slots, sharing)
        intervals = [max(seat.interval, budget.interval) for seat in seats]
        free = rate - sum(seat.pace for seat in seats)
        for place, seat in enumerate(seats[:sharing]):
            due = rate if sharing == 1 else (whole + place) // sharing
            if due - seat.pace <= max(free, 0) + _ROUNDING:
                free -= max(0, due - seat.pace)
                intervals[place] = 1 / due
            elif not seat.pace:
                shares[place] = 0
        return shares, intervals

    @staticmethod
    def _shares(seats: list[_Seat], slots: int, sharing: int) -> list[int]:
        """Even shares, except that a slot moves only once its last holder has let it go."""
        free = max(0, slots - sum(seat.claimed for seat in seats))
        shares = []
        for place, seat in enumerate(seats):
            due = (slots + place) // sharing if place < sharing else 0
            share = min(due, seat.claimed + free)
            free -= max(0, share - seat.claimed)
            shares.append(share)
        return shares

    def _next_jobs(self, take: Callable[[int], list[Job]], count: int) -> list[Job]:
        jobs = [self._unsent.popleft() for _ in range(min(count, len(self._unsent)))]
        return jobs + take(count - len(jobs))

    def _send(self, lane: Lane, jobs: list[Job], slots: int, interval: float, pause: float) -> None:
        seat = self._seats[lane]
        is_unchanged = (slots, interval) == (seat.slots, seat.interval)
        if is_unchanged and not (jobs or pause or seat.awaits_order):
            return
        if self._spread:
            seat.former_pace = seat.pace
            if slots and not seat.claimed:  # another lane may only just have used this turn
                pause = max(pause, interval)
        if slots < seat.slots:
            seat.overhang = seat.claimed
        seat.serial += 1
        seat.slots, seat.interval, seat.awaits_order = slots, interval, False
        seat.held.update((job.ticket, job) for job in jobs)
        cookies, seat.cookies = seat.cookies, []
        lane.send(Order(seat.serial, jobs, slots, interval, pause, cookies))


class Runner(Protocol):
    """Keeps a pool supplied with lanes."""

    pool: Pool

    def expect(self, queued: int) -> None:
        """Hears, often, how much work is waiting."""

    async def close(self) -> None: ...


def _cookie_key(cookie: Cookie) -> str:
    """A later cookie of the same name and path replaces an earlier one."""
    first, *attributes = cookie[1].split(";")
    paths = [each.strip() for each in attributes if each.strip().lower().startswith("path=")]
    return f"{first.partition('=')[0]};{paths[-1] if paths else cookie[0].rpartition('/')[0]}"
