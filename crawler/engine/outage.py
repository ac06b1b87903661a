"""When a run of failed requests may mean that the whole site is down."""

from dataclasses import dataclass

from crawler.model import Record
from crawler.net.retry import MAX_PAUSE

_MANY = 60
# Timeouts and the waits that a site asks for would stretch that many over hours.
_FEW = 3
_LONG_SECONDS = 300.0


@dataclass
class Streak:
    """The failures since the last proper answer. The caller supplies the time."""

    suggests_outage: bool = False
    _count: int = 0
    _since: float = 0.0
    _has_given_up: bool = False

    def failed(self, record: Record, now: float, *, is_last_try: bool) -> None:
        if not self._count:
            self._since = now
        self._count += 1
        self._has_given_up |= is_last_try
        is_long = now - self._since > _LONG_SECONDS or (record.retry_after or 0) > MAX_PAUSE
        self.suggests_outage |= self._has_given_up and self._count >= (_FEW if is_long else _MANY)

    def end(self) -> None:
        self._count = 0
        self.suggests_outage = self._has_given_up = False
