"""Which date a page gets, and where it comes from."""

import json
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from msgspec.structs import replace

from crawler.model import CLOCK_SKEW, ChangeKind, DateSource, Dating
from crawler.publish.lastmod.judgement import Judgement

_DEPLOY_MINUTES = 10
_EARLIEST = 631_152_000  # 1990: anything older is a default value, not a date


def is_plausible(date: int, now: int) -> bool:
    return _EARLIEST < date <= now + CLOCK_SKEW


def deploy_minutes(
    pages_by_minute: Sequence[tuple[int, int]], fewest: int = 2, lasting: int = _DEPLOY_MINUTES
) -> frozenset[int]:
    """The minutes in which one deploy stamped most of the site. The input is sorted by minute."""
    minutes = [minute for minute, _ in pages_by_minute]
    before = [0, *accumulate(count for _, count in pages_by_minute)]
    stamped: set[int] = set()
    for start, minute in enumerate(minutes):
        end = bisect_left(minutes, minute + lasting)
        if before[end] - before[start] > max(fewest - 1, before[-1] / 2):
            stamped.update(minutes[start:end])
    return frozenset(stamped)


@dataclass(frozen=True)
class Dater:
    """`knows_site`: an earlier crawl with the same reach would have found a page that existed."""

    now: int
    recipe: int
    deploys: frozenset[int]  # minutes, by Last-Modified
    knows_site: bool
    builds: frozenset[int] = frozenset()  # minutes, by the pages' own dates

    def __call__(
        self,
        earlier: Dating | None,
        digest: int | None,
        declared: int | None,
        header: int | None,
        judgement: Judgement,
    ) -> tuple[ChangeKind, Dating]:
        """Dates a page that is new or differs from `earlier`."""
        own = self._credible(declared, self.builds), DateSource.DECLARED
        served = self._credible(header, self.deploys), DateSource.HEADER
        if earlier is None:
            found = self.now if self.knows_site else None, DateSource.NEW
            lastmod, source = _first(own, served, found)
            return ChangeKind.ADDED, Dating(digest, self.recipe, lastmod, header, source)
        if digest is None or judgement.is_error_page:
            return ChangeKind.LEARNED, earlier
        if judgement.is_edited:
            since = earlier.lastmod or 0
            lastmod, source = _first(
                _after(own, since),
                _after(served, max(since, earlier.header_date or 0)),
                (self.now, DateSource.EDIT),
            )
            edit = json.dumps(judgement.words, ensure_ascii=False)
            return ChangeKind.CHANGED, Dating(digest, self.recipe, lastmod, header, source, edit)
        dating = replace(earlier, digest=digest, recipe=self.recipe, header_date=header)
        if earlier.digest is None and not earlier.lastmod:  # its first look at a page taken over
            lastmod, source = _first(own, served)
            dating = replace(dating, lastmod=lastmod, source=source)
        elif earlier.digest is None and earlier.source == DateSource.SITEMAP:
            taken_over = earlier.lastmod, DateSource.SITEMAP  # that sitemap may have been stale
            lastmod, source = _first(_after(own, earlier.lastmod or 0), taken_over)
            dating = replace(dating, lastmod=lastmod, source=source)
        return ChangeKind.LEARNED, dating

    def _credible(self, date: int | None, stamps: frozenset[int]) -> int | None:
        return date if date and is_plausible(date, self.now) and date // 60 not in stamps else None


_Sourced = tuple[int | None, DateSource]


def _after(date: _Sourced, since: int) -> _Sourced:
    return date if (date[0] or 0) > since else (None, date[1])


def _first(*dates: _Sourced) -> tuple[int | None, DateSource | None]:
    return next((each for each in dates if each[0]), (None, None))
