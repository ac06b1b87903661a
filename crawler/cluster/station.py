"""A crawl's presence on a Dask worker: a thread whose loop keeps the session and the browser.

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

from crawler.cluster.wire import LEASE_SECONDS, Answer, Batch, Call, Open, join_orders, seal
from crawler.engine.workers.crew import Crew
from crawler.engine.workers.messages import Order, Report
from crawler.engine.workers.worker import Worker, WorkerConfig
from crawler.errors import SitecombError
from crawler.net.retry import REFUSALS

_BATCH_SECONDS = 0.4
_HUNGRY_SECONDS = 0.15  # with nothing left to begin, it asks for more this often

_stations: dict[str, "_Station"] = {}
_decode = msgpack.Decoder(Call).decode


def serve(sealed: BytesIO) -> BytesIO:
    """The one task. It never raises, because Dask would log the error and what it quotes."""
    try:
        return seal(_answer(_decode(sealed.getvalue())))
    except SitecombError as error:
        return seal(Answer(problem=str(error).rstrip(".")))
    except Exception as error:
        return seal(Answer(problem=f"sitecomb failed there with {type(error).__name__}"))


def _answer(call: Call) -> Answer:
    if isinstance(call, Open):
        if call.station not in _stations:
            _Station(call).start()
        return Answer()
    station = _stations.get(call.station)
    if station is None:
        return Answer(problem="it no longer knows this crawl")
    if isinstance(call, Batch):
        return Answer(station.run(call))
    station.close()
    return Answer()


class _Station:
    def __init__(self, call: Open) -> None:
        self._call = call
        self._thread = threading.Thread(target=self._live, name="sitecomb-station", daemon=True)
        self._opened: Future[None] = Future()
        self._closing, self._news = asyncio.Event(), asyncio.Event()
        self._expires = 0.0
        self._number = 0
        self._order: Order | None = None
        self._outbox = Report(0, 0, [], [], [])
        self._is_refused = False
        self._loop: asyncio.AbstractEventLoop
        self._crew: Crew

    def start(self) -> None:
        self._thread.start()
        self._opened.result()

    def run(self, batch: Batch) -> Report:
        running = asyncio.run_coroutine_threadsafe(self._run(batch), self._loop)
        return running.result(LEASE_SECONDS)

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join(LEASE_SECONDS)

    def _live(self) -> None:
        try:
            with (
                TemporaryDirectory(prefix="sitecomb-") as folder,
                asyncio.Runner(loop_factory=_new_loop) as runner,
            ):
                runner.run(self._stay(self._brief(Path(folder))))
        except Exception as error:
            if self._opened.done():
                raise
            self._opened.set_exception(error)

    def _brief(self, folder: Path) -> WorkerConfig:
        brief: WorkerConfig = pickle.loads(self._call.brief)
        if self._call.certificates is None:
            return brief
        ca_file = folder / "ca.pem"
        ca_file.write_bytes(self._call.certificates)
        return replace(brief, network=replace(brief.network, ca_file=ca_file))

    async def _stay(self, brief: WorkerConfig) -> None:
        self._loop = asyncio.get_running_loop()
        self._crew = Crew(await _ready_worker(brief), self._gather)
        self._expires = time.monotonic() + self._call.lease
        _stations[self._call.station] = self
        self._opened.set_result(None)
        try:
            while not self._closing.is_set() and time.monotonic() < self._expires:
                await _wait(self._closing, self._expires)
        finally:
            self._closing.set()
            del _stations[self._call.station]
            await self._crew.close()

    async def _run(self, batch: Batch) -> Report:
        started = time.monotonic()
        self._number += 1
        if batch.number != self._number or started > self._expires or self._closing.is_set():
            self._closing.set()
            raise SitecombError("its task came late or twice")
        self._expires = started + self._call.lease
        if batch.order:
            self._order = join_orders(self._order, batch.order)
        self._crew.report()
        # An order given before the engine heard of a refusal must not set the crew going again.
        if self._order and not self._is_refused:
            self._crew.send(self._order)
            self._order = None
            self._crew.report()
        while (end := started + self._patience()) > time.monotonic():
            self._news.clear()
            await _wait(self._news, end)
        if not self._outbox.records:  # slow URLs fill every slot, and other workers may be idle
            self._crew.hand_back()
        self._crew.report()
        report, self._outbox, self._is_refused = self._outbox, Report(0, 0, [], [], []), False
        return report

    def _patience(self) -> float:
        """How long this batch should last, as things stand."""
        if self._is_refused or not self._outbox.active:
            return 0
        return _BATCH_SECONDS if self._crew.has_backlog else _HUNGRY_SECONDS

    def _gather(self, report: Report) -> None:
        outbox = self._outbox
        outbox.serial, outbox.active = report.serial, report.active
        outbox.records += report.records
        outbox.returned += report.returned
        outbox.cookies += report.cookies
        self._is_refused |= any(record.status in REFUSALS for record in report.records)
        self._news.set()


async def _ready_worker(brief: WorkerConfig) -> Worker:
    """A machine that cannot render says so now, rather than by failing its share of the pages."""
    if brief.rendering:
        brief.rendering.check()
    worker = Worker(brief)
    try:
        if worker.renderer:
            await worker.renderer.start()
    except BaseException:
        await worker.close()
        raise
    return worker


def _new_loop() -> asyncio.AbstractEventLoop:
    try:
        import uvloop
    except ImportError:
        return asyncio.new_event_loop()
    return uvloop.new_event_loop()


async def _wait(event: asyncio.Event, until: float) -> None:
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(max(until - time.monotonic(), 0.001)):
            await event.wait()
