"""Moving work between the frontier and the runner until there is none left."""

import asyncio
import heapq
import time
from collections import deque
from dataclasses import dataclass

from crawler.engine.crowding import QueueSampler
from crawler.engine.outage import Streak
from crawler.engine.progress import Progress
from crawler.engine.rationing import Ration
from crawler.engine.session import SiteSession, visit_patiently
from crawler.engine.state import CrawlState
from crawler.engine.throttle import Throttle
from crawler.engine.workers.pool import Runner
from crawler.model import Job, Record, Rule, Seed
from crawler.net.meter import SPENT
from crawler.net.retry import REFUSALS, is_unreachable, retry_delay
from crawler.settings.all import Settings
from crawler.store.database import Store
from crawler.store.frontier import Pending
from crawler.store.kept import KeptAnswers

_CHECKPOINT_SECONDS = 1.0
_TICK_SECONDS = 0.05
_READ_AHEAD = 512
_MAX_AWAITING_RETRY = 2_000
# A queue is looked into while it is this long and growing, and at a stop if it is this long.
_LONG_QUEUE, _LONG_QUEUE_AT_STOP = 1_000, 100
_LOOK_SECONDS = 3.0


class SiteDownError(Exception):
    """Requests keep failing, and so does a page that had answered."""


@dataclass(slots=True)
class _Loan:
    pending: Pending
    job: Job
    retries: int = 0


class CrawlLoop:
    """Lends queued URLs to the workers, within the throttle's budget, and takes their answers.

    Each URL is completed once, after its retries. One that is out when the loop stops stays queued.
    """

    def __init__(
        self,
        state: CrawlState,
        runner: Runner,
        session: SiteSession,
        settings: Settings,
        progress: Progress,
        store: Store,
        ration: Ration | None,
    ) -> None:
        self._ration = ration
        self._state = state
        self._frontier = state.frontier
        self._runner = runner
        self._session = session
        self._retries = settings.pace.retries
        self._max_urls = settings.scope.max_urls
        self._progress = progress
        self._throttle = Throttle(settings.pace.concurrency, session.interval)
        self._ready: deque[Pending] = deque()
        self._loans: dict[int, _Loan] = {}
        self._awaiting_retry: list[tuple[float, int]] = []
        self._streak = Streak()
        self._sampler = QueueSampler(store, session.landing)
        self._looked_at, self._queued_then = time.monotonic(), 0
        self._kept = KeptAnswers(store)
        self._last_good_url = session.landing

    async def drain(self) -> None:
        """Returns when nothing is queued. Whenever it stops, the store can resume from there."""
        pool, loop = self._runner.pool, asyncio.get_running_loop()
        next_checkpoint = time.monotonic() + _CHECKPOINT_SECONDS
        while self._frontier.queued:
            if self._state.is_limited and not self._loans and not self._ready:
                self._frontier.next_wave(self._max_urls)
            if self._streak.suggests_outage and len(self._loans) == len(self._awaiting_retry):
                await self._check_site_is_up()
            pool.dispatch(self._take, self._throttle.budget())
            self._runner.expect(self._frontier.queued)
            if time.monotonic() >= next_checkpoint:
                self._state.checkpoint()
                self._watch_queue()
                next_checkpoint = time.monotonic() + _CHECKPOINT_SECONDS
            if self._loans:
                tick = loop.call_later(_TICK_SECONDS, pool.news.set)
                await pool.news.wait()
                tick.cancel()
            else:
                await asyncio.sleep(0)
            now = time.monotonic()
            for record in pool.collect():
                self._receive(record, now)
            self._progress.queued = self._frontier.queued
        if self._streak.suggests_outage:  # it showed in the very last answers
            await self._check_site_is_up()

    def _watch_queue(self) -> None:
        queued, now = self._frontier.queued, time.monotonic()
        if now >= self._looked_at + _LOOK_SECONDS:
            is_filling = queued >= max(_LONG_QUEUE, self._queued_then)
            self._progress.families = self._sampler.families(queued) if is_filling else ()
            self._looked_at, self._queued_then = now, queued

    def name_what_is_left(self) -> None:
        """For a crawl that has stopped, after its checkpoint."""
        queued = self._progress.queued = self._frontier.queued
        is_long = queued >= _LONG_QUEUE_AT_STOP
        self._progress.families = self._sampler.families(queued) if is_long else ()

    def _take(self, count: int) -> list[Job]:
        jobs: list[Job] = []
        if self._streak.suggests_outage:
            return jobs
        waiting, now = self._awaiting_retry, time.monotonic()
        while waiting and len(jobs) < count and waiting[0][0] <= now:
            jobs.append(self._loans[heapq.heappop(waiting)[1]].job)
        date, replayed = time.time(), 0
        while len(jobs) < count and len(waiting) < _MAX_AWAITING_RETRY:
            if not self._ready:
                self._ready.extend(self._frontier.lend(_READ_AHEAD))
                if not self._ready:
                    break
            if replayed == _READ_AHEAD:  # answers and signals must get their turn
                break
            if self._ration and self._ration.is_short:
                break
            pending = self._ready.popleft()
            if record := self._session.records.pop(pending.url, None):
                self._progress.requests += 1
                self._complete(pending, record)
            elif job := self._state.job_for(pending, date):
                if record := self._kept.record_for(pending):
                    replayed += 1
                    self._complete(pending, record)
                elif funded := self._ration.fund(pending, job) if self._ration else job:
                    self._loans[job.ticket] = _Loan(pending, funded)
                    jobs.append(funded)
                else:
                    replayed += 1
                    self._recall(pending)
        return jobs

    def _receive(self, record: Record, now: float) -> None:
        loan = self._loans[record.ticket]
        if self._ration:
            self._ration.settle(loan.job, record)
            if record.failure == SPENT:  # which says nothing of the site
                if not self._retry(loan, record, now):
                    self._recall(self._loans.pop(record.ticket).pending)
                return
        self._progress.requests += 1
        if is_unreachable(record):
            self._slow_down(record, loan, now)
            # Old addresses may fail by the hundred, and no sitemap depends on them.
            most = min(self._retries, 1) if loan.pending.seed == Seed.IMPORTED else self._retries
            delay = retry_delay(record, loan.retries, most)
            self._streak.failed(record, now, is_last_try=delay is None)
            if delay is not None and self._retry(loan, record, now + delay):
                loan.retries += 1
                return
        else:
            self._streak.end()
            self._last_good_url = loan.job.url
            self._throttle.answered(now, record.seconds)
        del self._loans[record.ticket]
        self._complete(loan.pending, record)

    def _retry(self, loan: _Loan, record: Record, at: float) -> bool:
        job = self._ration.fund_again(loan.job, record) if self._ration else loan.job
        if job:
            loan.job = job
            heapq.heappush(self._awaiting_retry, (at, job.ticket))
        return job is not None

    def _recall(self, pending: Pending) -> None:
        assert self._ration
        self._ration.recall(pending)
        self._progress.done += 1

    def _slow_down(self, record: Record, loan: _Loan, now: float) -> None:
        if loan.retries:
            return
        if record.status in REFUSALS:
            self._throttle.refused(now, record.seconds, record.status, record.retry_after)
        elif record.failure and record.failure.rule is Rule.TIMEOUT:
            self._throttle.timed_out(now, record.seconds)

    def _complete(self, pending: Pending, record: Record) -> None:
        if self._ration:
            self._ration.before_completing(pending)
        self._state.complete(pending, record)
        self._progress.done += 1
        if record.needed_start_cookies:
            self._session.tell_of_cookies(pending.url)
        if record.status == 304:
            self._progress.not_modified += 1
        elif record.status >= 400 or record.failure:
            self._progress.errors += 1

    async def _check_site_is_up(self) -> None:
        """Tells a broken section, which the crawl must get past, from a site that is down."""
        record = await visit_patiently(self._session.worker, self._last_good_url, self._retries)
        if is_unreachable(record) and record.failure != SPENT:
            cause = record.failure.detail if record.failure else f"HTTP {record.status}"
            raise SiteDownError(f"The site stopped answering ({cause}).")
        self._streak.end()
