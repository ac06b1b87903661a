"""Executors on this machine: the main process, and worker processes when the crawl needs them."""

import asyncio
import contextlib
import logging
import os
import pickle
import sys
import time

from msgspec import msgpack

from crawler.engine.workers.executor import AsyncExecutor
from crawler.engine.workers.messages import Order, Report
from crawler.engine.workers.pipe import HEADER, HEARTBEAT_SECONDS, frame
from crawler.engine.workers.pool import Pool
from crawler.engine.workers.worker import Worker, WorkerConfig

log = logging.getLogger(__name__)

_MAX_AUTOMATIC_WORKERS = 7  # beyond this the one writer of the store is the limit
_WORTH_A_WORKER = 150  # queued URLs
_BUSY_SHARE = 0.5  # of one core
_SILENT_BEATS = 15
_MAX_RESTARTS = 20
# A fresh interpreter on every platform, which finds this code exactly where the parent did.
_BOOTSTRAP = """
import sys; sys.path[:] = sys.argv[1:]
from crawler.net.tls import import_aiohttp_quickly; import_aiohttp_quickly()
from crawler.engine.workers.child import main; main()
"""


def spare_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min((cores or 1) - 1, _MAX_AUTOMATIC_WORKERS)


class LocalRunner:
    """`workers` is the number of processes beside the main one, or None to decide by the load."""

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
        for _ in range(_MAX_RESTARTS):
            try:
                await _ProcessExecutor(self.pool).serve(self._config)
            except OSError as error:
                log.warning("Cannot start a worker process (%s); going on without it.", error)
                return
            log.warning("A worker process died or hung; its URLs will be tried again.")


class _ProcessExecutor:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._encode = msgpack.Encoder().encode
        self._silent_beats = 0
        self._orders: asyncio.StreamWriter

    def send(self, order: Order) -> None:
        if not self._orders.is_closing():
            self._orders.write(frame(self._encode(order)))

    async def serve(self, config: WorkerConfig) -> None:
        """Returns when the process is dead."""
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-c", _BOOTSTRAP, *sys.path),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.DEVNULL,
            start_new_session=True,  # Ctrl-C is for the parent to handle
            limit=2**20,
        )
        assert process.stdin and process.stdout
        watchdog = asyncio.create_task(self._watch(process))
        try:
            self._orders = process.stdin
            self._orders.write(frame(pickle.dumps(config)))
            with contextlib.suppress(asyncio.IncompleteReadError, ConnectionError):
                await self._listen(process.stdout)
        finally:
            watchdog.cancel()
            _kill(process)
            self._pool.lose(self)
            await process.communicate()

    async def _listen(self, reports: asyncio.StreamReader) -> None:
        decode = msgpack.Decoder(Report).decode
        await reports.readexactly(HEADER.size)  # its first heartbeat says that it is ready
        self._pool.add(self)
        while True:
            (size,) = HEADER.unpack(await reports.readexactly(HEADER.size))
            self._silent_beats = 0
            if size:
                self._pool.receive(self, decode(await reports.readexactly(size)))

    async def _watch(self, process: asyncio.subprocess.Process) -> None:
        # Counting beats rather than seconds, a stall of the whole machine is no hang.
        while self._silent_beats < _SILENT_BEATS:
            await asyncio.sleep(HEARTBEAT_SECONDS)
            self._silent_beats += 1
        _kill(process)


def _kill(process: asyncio.subprocess.Process) -> None:
    with contextlib.suppress(ProcessLookupError):
        process.kill()
