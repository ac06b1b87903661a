"""When a page last changed."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from crawler.model import ChangeKind, Dating

_CLOCK_SKEW = 300
_DEPLOY_MINUTES = 10
_EARLIEST = 631_152_000  # 1990: anything older is a default value, not a date


def deploy_minutes(pages_by_minute: Sequence[tuple[int, int]]) -> frozenset[int]:
    """The minutes in which one deploy stamped most of the site. The input is sorted by minute."""
    minutes = [minute for minute, _ in pages_by_minute]
    before = [0, *accumulate(count for _, count in pages_by_minute)]
    stamped: set[int] = set()
    for start, minute in enumerate(minutes):
        end = bisect_left(minutes, minute + _DEPLOY_MINUTES)
        if before[end] - before[start] > max(1, before[-1] / 2):
            stamped.update(minutes[start:end])
    return frozenset(stamped)


@dataclass(frozen=True)
class Dater:
    """`knows_site`: an earlier crawl with the same reach would have found a page that existed."""

    now: int
    recipe: int
    deploys: frozenset[int]
    knows_site: bool

    def __call__(
        self, earlier: Dating | None, digest: int | None, declared: int | None, header: int | None
    ) -> tuple[ChangeKind, Dating]:
        """Dates a page that is new or differs from `earlier`."""
        credible = None if header is None or header // 60 in self.deploys else header
        declared, credible = self._plausible(declared), self._plausible(credible)
        if earlier is None:
            lastmod = declared or credible or (self.now if self.knows_site else None)
            return ChangeKind.ADDED, Dating(digest, self.recipe, lastmod, header)
        since = earlier.lastmod or 0
        own = declared if declared and declared > since else None
        if earlier.digest is None or earlier.recipe != self.recipe:
            lastmod = earlier.lastmod or own or (credible if earlier.digest is None else None)
            return ChangeKind.LEARNED, Dating(digest, self.recipe, lastmod, header)
        if digest in (None, earlier.digest):
            return ChangeKind.LEARNED, earlier
        if own is None and credible and credible > max(since, earlier.header_date or 0):
            own = credible
        return ChangeKind.CHANGED, Dating(digest, self.recipe, own or self.now, header)

    def _plausible(self, date: int | None) -> int | None:
        return date if date and _EARLIEST < date <= self.now + _CLOCK_SKEW else None
