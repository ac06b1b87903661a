"""The time that the imported logs cover."""

import time
from typing import NamedTuple

from crawler.model import DAY
from crawler.store.database import Store
from crawler.traffic.logs.marks import HOUR


class Period(NamedTuple):
    days: list[int]  # the start of each day, in UTC, on which a bot came; in order

    @property
    def end(self) -> int:
        """A server whose clock was once wrong does not move it into the future."""
        now = time.time()
        return max((day for day in self.days if day <= now), default=self.days[0]) + DAY

    def __str__(self) -> str:
        first, last = date_of(self.days[0]), date_of(self.days[-1])
        return first if first == last else f"{len(self.days):,} days from {first} to {last}"


def logged_period(store: Store) -> Period | None:
    rows = store.sql.execute(f"SELECT DISTINCT hour / {DAY // HOUR} FROM bot_hours ORDER BY 1")
    days = [day * DAY for (day,) in rows]
    return Period(days) if days else None


def date_of(seconds: int) -> str:
    return time.strftime("%Y-%m-%d", time.gmtime(seconds))
