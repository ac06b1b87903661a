"""One check: follow every row, find the home pages that many end on, and judge each row."""

import asyncio
from collections.abc import Iterator

from msgspec.structs import replace

from crawler.engine.progress import Progress
from crawler.model import Verdict
from crawler.redirects.check.follower import Follower
from crawler.redirects.check.judgement import MANY, is_target, judge
from crawler.redirects.check.landmarks import Landmarks, is_root
from crawler.redirects.check.ledger import Ledger
from crawler.redirects.check.model import Checked, Followed
from crawler.redirects.check.old_crawl import OldCrawl
from crawler.redirects.maps.reader import MapRow
from crawler.urls.identity import identity

_ROWS_FOR_A_SLOT = 8  # under way at once, as some wait for another host or for a retry


class RedirectCheck:
    """With `may_stay`, the rows are a whole site's pages, of which some keep their address."""

    def __init__(
        self,
        ledger: Ledger,
        follower: Follower,
        progress: Progress,
        old_crawl: OldCrawl | None = None,
        *,
        may_stay: bool = False,
    ) -> None:
        self._ledger = ledger
        self._follower = follower
        self._landmarks = Landmarks(follower)
        self._progress = progress
        self._old_crawl = old_crawl
        self._may_stay = may_stay
        self._sent_home: dict[str, tuple[int, int]] = {}  # all, and those that are meant to

    async def follow_all(self, concurrency: int) -> None:
        rows = self._ledger.listed()
        self._progress.queued = self._ledger.count

        async def work() -> None:
            for place, row in rows:
                await self._follow(place, row)

        try:
            await asyncio.gather(*(work() for _ in range(concurrency * _ROWS_FOR_A_SLOT)))
            for landing, *counts in self._ledger.crowded(MANY):
                if await self._landmarks.is_home(landing):
                    self._sent_home[landing] = counts[0], counts[1]
        finally:
            under_way = asyncio.all_tasks() - {asyncio.current_task()}
            for task in under_way:
                task.cancel()
            await asyncio.gather(*under_way, return_exceptions=True)
            await self._follower.close()

    def results(self) -> Iterator[Checked]:
        """In the order of the list. It can be called again."""
        for row, landing, is_meant in self._ledger.followed():
            # The few that the map sends home are not to blame for the many that fall back on it.
            sent_home = self._sent_home.get(landing or "", (0, 0))[is_meant]
            yield judge(row, sent_home, may_stay=self._may_stay)

    async def _follow(self, place: int, row: MapRow) -> None:
        trail, answer = await self._follower.follow(row.old, row.new)
        end, kept = trail.end, None
        is_meant = is_target(end.url, row.new, row.is_whole)
        if end.ruling.verdict is Verdict.LISTED and (
            ruling := await self._landmarks.soft_404(end.url, answer, is_meant=is_meant)
        ):
            trail = replace(trail, steps=(*trail.steps[:-1], replace(end, ruling=ruling)))
        has_moved = trail.hops > 0 and end.status == 200 and not trail.is_loop
        if has_moved and self._old_crawl and answer.text:
            kept = self._old_crawl.text_kept(row.old, answer.text)
        landing = identity(end.url) if has_moved and not is_root(row.old) else None
        followed = Followed(row.line, row.old, row.new, row.is_whole, trail, kept)
        self._ledger.save(place, followed, landing, is_meant)
        self._progress.done += 1
        self._progress.queued -= 1
        self._progress.errors += end.status == 0 or (end.status or 0) >= 400
