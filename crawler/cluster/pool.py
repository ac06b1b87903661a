"""Dividing the site's rate among distant workers, which cannot time requests by each other."""

import time
from collections.abc import Callable
from typing import NamedTuple

from crawler.engine.throttle import Budget
from crawler.engine.workers.messages import Executor, Report
from crawler.engine.workers.pool import Allotment, Pool, divide_slots
from crawler.model import Job

_MAX_BACKLOG = 4_096  # distant executors report only a few times a second
_ROUNDING = 1e-6


class _Reserve(NamedTuple):
    """The share of a lost executor, which it may still be using."""

    until: float
    slots: int
    rate: float


class ClusterPool(Pool):
    """Shares even a slow rate among all executors, for work that is heavy per request.

    Each gets a whole number of requests a second, so no second holds too many, however they fall.
    Like a slot, rate moves only once it has been let go.
    """

    def __init__(self) -> None:
        super().__init__()
        self._reserves: list[_Reserve] = []
        self._most_slots = 0  # reserves come off this, or a narrowed window could leave nothing
        self._former_rates: dict[Executor, float] = {}  # in force until the last order is taken

    def lose(self, executor: Executor, *, keep_share_for: float = 0) -> None:
        """Lends its share to nobody for `keep_share_for` seconds."""
        if (share := self._shares.get(executor)) and share.held:
            until = time.monotonic() + keep_share_for
            self._reserves.append(_Reserve(until, share.claimed, self._rate(executor)))
        self._former_rates.pop(executor, None)
        super().lose(executor)

    def receive(self, executor: Executor, report: Report) -> None:
        if (share := self._shares.get(executor)) and report.serial == share.serial:
            self._former_rates.pop(executor, None)
        super().receive(executor, report)

    def dispatch(self, take: Callable[[int], list[Job]], budget: Budget) -> None:
        super().dispatch(take, budget)
        if not self._unsent and not any(share.slots for share in self._shares.values()):
            self._unsent.extend(take(1))  # the engine waits for news only while a job is out

    def _rate(self, executor: Executor) -> float:
        """The requests a second that it may be making under a rate limit."""
        share = self._shares[executor]
        if not (share.interval and share.claimed):
            return 0.0
        return max(1 / share.interval, self._former_rates.get(executor, 0.0))

    def _allot(self, budget: Budget) -> list[Allotment]:
        shares, now = list(self._shares.values()), time.monotonic()
        self._reserves = [each for each in self._reserves if each.until > now]
        self._most_slots = max(self._most_slots, budget.slots)
        unreserved = self._most_slots - sum(each.slots for each in self._reserves)
        slots = max(0, min(budget.slots, unreserved))
        if not budget.interval:
            parts = divide_slots(shares, slots, min(len(shares), slots))
            return [Allotment(part, 0.0, _MAX_BACKLOG) for part in parts]
        rate = 1 / budget.interval - sum(each.rate for each in self._reserves)
        whole = int(rate + _ROUNDING)
        sharing = min(len(shares), slots, max(1, whole)) if rate > _ROUNDING else 0
        parts = divide_slots(shares, slots, sharing)
        intervals = [max(share.interval, budget.interval) for share in shares]
        rates = [self._rate(executor) for executor in self._shares]
        free = rate - sum(rates)
        for place, present in enumerate(rates[:sharing]):
            due = rate if sharing == 1 else (whole + place) // sharing
            if due - present <= max(free, 0) + _ROUNDING:
                free -= max(0, due - present)
                intervals[place] = 1 / due
            elif not present:
                parts[place] = 0
        return [Allotment(*each, _MAX_BACKLOG) for each in zip(parts, intervals, strict=True)]

    def _send(self, executor: Executor, jobs: list[Job], allotted: Allotment, pause: float) -> None:
        self._former_rates[executor] = self._rate(executor)
        if allotted.slots and not self._shares[executor].claimed:
            pause = max(pause, allotted.interval)  # another may only just have used this turn
        super()._send(executor, jobs, allotted, pause)
