"""Executors on this machine: the main process, and worker processes when the crawl needs them."""

import asyncio
import logging
import os
import time

from crawler.engine.workers.crashes import ADVICE, ChildError, ChildGoneError, describe_crash
from crawler.engine.workers.executor import AsyncExecutor
from crawler.engine.workers.pool import Pool
from crawler.engine.workers.worker import Worker, WorkerConfig

log = logging.getLogger(__name__)

_MAX_AUTOMATIC_WORKERS = 7  # beyond this the one writer of the store is the limit
_WORTH_A_WORKER = 150  # queued URLs
_BUSY_SHARE = 0.5  # of one core
_MAX_RESTARTS = 20


def spare_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min((cores or 1) - 1, _MAX_AUTOMATIC_WORKERS)


class LocalRunner:
    """Runs jobs here and in worker processes, which it replaces if lost and never leaves behind.

    `workers` is the number of processes beside the main one, or None to decide by the load.
    """

    def __init__(
        self, config: WorkerConfig, worker: Worker, workers: int | None, concurrency: int
    ) -> None:
        self.pool = Pool()
        self._config = config
        self._executor = AsyncExecutor(
            worker, lambda report: self.pool.receive(self._executor, report)
        )
        self._spare = min(spare_cores() if workers is None else workers, concurrency - 1)
        self._supervisors: list[asyncio.Task[None]] = []
        self._said: set[str] = set()
        self._clocks = time.monotonic(), time.process_time()
        self.pool.add(self._executor)
        if workers:
            self._start_workers()

    def expect(self, queued: int) -> None:
        """Starts the workers once much is queued and this process, not the site, is the limit."""
        if not self._spare:
            return
        wall, cpu = time.monotonic() - self._clocks[0], time.process_time() - self._clocks[1]
        if queued >= _WORTH_A_WORKER and wall > 0.02 and cpu > _BUSY_SHARE * wall:
            self._start_workers()
        elif wall > 1:
            self._clocks = time.monotonic(), time.process_time()

    async def close(self) -> None:
        for supervisor in self._supervisors:
            supervisor.cancel()
        await self._executor.close()
        await asyncio.gather(*self._supervisors, return_exceptions=True)

    def _start_workers(self) -> None:
        self._supervisors = [asyncio.create_task(self._supervise()) for _ in range(self._spare)]
        self._spare = 0

    async def _supervise(self) -> None:
        from crawler.engine.workers.process import ProcessExecutor

        for _ in range(_MAX_RESTARTS):
            executor = ProcessExecutor(self.pool)
            try:
                await executor.run(self._config)
            except (ChildError, OSError) as error:
                why = describe_crash(error)
                if not executor.was_ready:
                    self._say_once(f"Cannot start a worker process ({why}); going on without it.")
                    return
                if isinstance(error, ChildGoneError):
                    log.warning("A worker process died or hung; its URLs will be tried again.")
                else:
                    self._say_once(f"sitecomb itself failed in a worker process ({why}). {ADVICE}")

    def _say_once(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            log.error(message)
