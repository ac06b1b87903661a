"""Carrying out orders with one worker, in whichever process that worker lives."""

import asyncio
from collections import deque
from collections.abc import Callable

from crawler.engine.workers.messages import Order, Report
from crawler.engine.workers.worker import Worker
from crawler.model import Job, Record
from crawler.net.retry import REFUSALS

_GATHER_SECONDS = 0.02


class AsyncExecutor:
    """Runs jobs as tasks of this event loop, within the slots and pace of its latest order.

    Each job is reported or handed back exactly once. A slot takes the next job as soon as it is
    free, so a slow URL holds up only itself.
    """

    def __init__(self, worker: Worker, deliver: Callable[[Report], None]) -> None:
        self._worker = worker
        self._deliver = deliver
        self._loop = asyncio.get_running_loop()
        self._backlog: deque[Job] = deque()
        self._tasks: set[asyncio.Task[None]] = set()
        self._records: list[Record] = []
        self._returned: list[int] = []
        self._serial = self._slots = self._active = 0
        self._refused = False
        self._timer: asyncio.Handle | None = None
        self._reporting_soon = False

    @property
    def has_backlog(self) -> bool:
        return bool(self._backlog)

    def send(self, order: Order) -> None:
        fetcher = self._worker.fetcher
        fetcher.accept_cookies(order.cookies)
        fetcher.pacer.interval = order.interval
        if order.pause:
            fetcher.pacer.pause(order.pause)
        self._serial, self._slots = order.serial, order.slots
        # Only a refusal that is yet to be reported is sure to bring another order.
        self._refused = self._refused and any(each.status in REFUSALS for each in self._records)
        self._backlog.extend(order.jobs)
        if not self._slots and self._backlog:
            self.hand_back()
            self._report_soon()
        while self._backlog and self._active < self._slots and not self._refused:
            self._active += 1
            task = self._loop.create_task(self._work(self._backlog.popleft()))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    def hand_back(self) -> None:
        """The next report returns the jobs that have not been begun."""
        self._returned += [job.ticket for job in self._backlog]
        self._backlog.clear()

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._worker.close()

    async def _work(self, job: Job) -> None:
        while True:
            record = await self._worker.visit(job)
            self._records.append(record)
            # Nothing more is begun until the engine has seen the refusal and answered.
            self._refused |= record.status in REFUSALS
            if self._refused or len(self._backlog) < self._slots:
                self._report_soon()
            elif self._timer is None:
                self._timer = self._loop.call_later(_GATHER_SECONDS, self.report)
            if self._refused or not self._backlog or self._active > self._slots:
                self._active -= 1
                self._report_soon()
                return
            job = self._backlog.popleft()

    def _report_soon(self) -> None:
        if not self._reporting_soon:
            self._reporting_soon = True
            self._loop.call_soon(self.report)

    def report(self) -> None:
        """Delivers what there is, now."""
        if self._timer:
            self._timer.cancel()
        self._timer, self._reporting_soon = None, False
        cookies = self._worker.fetcher.new_cookies()
        report = Report(self._serial, self._active, self._records, self._returned, cookies)
        self._records, self._returned = [], []
        self._deliver(report)
