"""A crawl's service on a Dask worker: a thread whose loop keeps the session and the browser.

Fetching goes on between tasks. A task hands over an order, and takes what is finished by its end.
"""

import asyncio
import contextlib
import pickle
import threading
import time
from concurrent.futures import Future
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import msgpack

from crawler.cluster.wire import LEASE_SECONDS, Batch, Call, Open, Reply, join_orders, seal
from crawler.engine.workers.crashes import describe_crash
from crawler.engine.workers.executor import AsyncExecutor
from crawler.engine.workers.messages import Order, Report
from crawler.engine.workers.worker import Worker, WorkerConfig
from crawler.errors import SitecombError
from crawler.net.retry import REFUSALS
from crawler.runtime import new_loop

_BATCH_SECONDS = 0.4
_SHORT_BATCH_SECONDS = 0.15  # with nothing left to begin, it asks for more this often

_services: dict[str, "_CrawlService"] = {}
_decode = msgpack.Decoder(Call).decode


def serve(sealed: BytesIO) -> BytesIO:
    """The one task. It never raises, because Dask would log the error and what it quotes."""
    try:
        return seal(_reply(_decode(sealed.getvalue())))
    except SitecombError as error:
        return seal(Reply(problem=str(error).rstrip(".")))
    except Exception as error:
        return seal(Reply(problem=f"sitecomb failed there with {describe_crash(error)}"))


def _reply(call: Call) -> Reply:
    if isinstance(call, Open):
        if call.service not in _services:
            _CrawlService(call).start()
        return Reply()
    service = _services.get(call.service)
    if service is None:
        return Reply(problem="it no longer knows this crawl")
    if isinstance(call, Batch):
        return Reply(service.run(call))
    service.close()
    return Reply()


class _CrawlService:
    """Runs each batch at most once, and stops by itself when its lease is not renewed."""

    def __init__(self, call: Open) -> None:
        self._call = call
        self._thread = threading.Thread(
            target=self._run_thread, name="sitecomb-service", daemon=True
        )
        self._opened: Future[None] = Future()
        self._closing, self._news = asyncio.Event(), asyncio.Event()
        self._expires = 0.0
        self._number = 0
        self._order: Order | None = None
        self._outbox = Report(0, 0, [], [], [])
        self._is_refused = False
        self._loop: asyncio.AbstractEventLoop
        self._executor: AsyncExecutor

    def start(self) -> None:
        self._thread.start()
        self._opened.result()

    def run(self, batch: Batch) -> Report:
        running = asyncio.run_coroutine_threadsafe(self._run(batch), self._loop)
        return running.result(LEASE_SECONDS)

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join(LEASE_SECONDS)

    def _run_thread(self) -> None:
        try:
            with (
                TemporaryDirectory(prefix="sitecomb-") as folder,
                asyncio.Runner(loop_factory=new_loop) as runner,
            ):
                runner.run(self._serve(self._config(Path(folder))))
        except Exception as error:
            if self._opened.done():
                raise
            self._opened.set_exception(error)

    def _config(self, folder: Path) -> WorkerConfig:
        config: WorkerConfig = pickle.loads(self._call.config)
        if self._call.certificates is None:
            return config
        ca_file = folder / "ca.pem"
        ca_file.write_bytes(self._call.certificates)
        return replace(config, network=replace(config.network, ca_file=ca_file))

    async def _serve(self, config: WorkerConfig) -> None:
        self._loop = asyncio.get_running_loop()
        self._executor = AsyncExecutor(await _ready_worker(config), self._gather)
        self._expires = time.monotonic() + self._call.lease
        _services[self._call.service] = self
        self._opened.set_result(None)
        try:
            while not self._closing.is_set() and time.monotonic() < self._expires:
                await _wait(self._closing, self._expires)
        finally:
            self._closing.set()
            del _services[self._call.service]
            await self._executor.close()

    async def _run(self, batch: Batch) -> Report:
        started = time.monotonic()
        self._number += 1
        if batch.number != self._number or started > self._expires or self._closing.is_set():
            self._closing.set()
            raise SitecombError("its task came late or twice")
        self._expires = started + self._call.lease
        if batch.order:
            self._order = join_orders(self._order, batch.order)
        self._executor.report()
        # An order given before the engine heard of a refusal must not set the executor going again.
        if self._order and not self._is_refused:
            self._executor.send(self._order)
            self._order = None
            self._executor.report()
        while (end := started + self._batch_seconds()) > time.monotonic():
            self._news.clear()
            await _wait(self._news, end)
        if not self._outbox.records:  # slow URLs fill every slot, and other workers may be idle
            self._executor.hand_back()
        self._executor.report()
        report, self._outbox, self._is_refused = self._outbox, Report(0, 0, [], [], []), False
        return report

    def _batch_seconds(self) -> float:
        """How long this batch should last, as things stand."""
        if self._is_refused or not self._outbox.active:
            return 0
        return _BATCH_SECONDS if self._executor.has_backlog else _SHORT_BATCH_SECONDS

    def _gather(self, report: Report) -> None:
        outbox = self._outbox
        outbox.serial, outbox.active = report.serial, report.active
        outbox.records += report.records
        outbox.returned += report.returned
        outbox.cookies += report.cookies
        self._is_refused |= any(record.status in REFUSALS for record in report.records)
        self._news.set()


async def _ready_worker(config: WorkerConfig) -> Worker:
    """A machine that cannot render says so now, rather than by failing its share of the pages."""
    if config.rendering:
        config.rendering.check()
    worker = Worker(config)
    try:
        if worker.renderer:
            await worker.renderer.start()
    except BaseException:
        await worker.close()
        raise
    return worker


async def _wait(event: asyncio.Event, until: float) -> None:
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(max(until - time.monotonic(), 0.001)):
            await event.wait()
