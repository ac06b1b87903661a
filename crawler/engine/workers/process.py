"""A worker process as an executor: both ends of its pipe."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import NoReturn

from msgspec import msgpack

from crawler import runtime
from crawler.engine.workers.child import ChildProcess, Parent
from crawler.engine.workers.executor import AsyncExecutor
from crawler.engine.workers.messages import Order, Report
from crawler.engine.workers.pool import Pool
from crawler.engine.workers.worker import Worker, WorkerConfig
from crawler.net.tls import import_aiohttp_quickly

_HEARTBEAT = b""
_HEARTBEAT_SECONDS = 1.0
_SILENT_BEATS = 15


class ProcessExecutor:
    """Relays orders and reports, and kills a process that falls silent.

    Each direction has a thread, so no message, however large, holds up the loop or the other way.
    """

    def __init__(self, pool: Pool) -> None:
        self.was_ready = False
        self._pool = pool
        self._sender = ThreadPoolExecutor(1, "sitecomb-sender")
        self._decode = msgpack.Decoder(Report).decode
        self._silent_beats = 0
        self._child: ChildProcess

    def send(self, order: Order) -> None:
        self._sender.submit(self._child.send, msgpack.encode(order))

    async def run(self, config: WorkerConfig) -> None:
        """Ends only by raising, and then the process is dead and its jobs are back in the pool."""
        loop = asyncio.get_running_loop()
        self._child = child = ChildProcess(_main, prepare=import_aiohttp_quickly)
        receiver = ThreadPoolExecutor(1, "sitecomb-receiver")

        def receive_all() -> NoReturn:
            while True:
                loop.call_soon_threadsafe(self._receive, child.receive())

        receiving = loop.run_in_executor(receiver, receive_all)
        try:
            self._sender.submit(child.send, config)
            # Counting beats rather than seconds, a stall of the whole machine is no hang.
            while not receiving.done():
                await asyncio.wait([receiving], timeout=_HEARTBEAT_SECONDS)
                self._silent_beats += 1
                if self._silent_beats > _SILENT_BEATS:
                    child.kill()
            receiving.result()
        finally:
            receiving.cancel()
            child.kill()
            self._pool.lose(self)
            self._sender.shutdown(cancel_futures=True)
            receiver.shutdown()
            child.close()

    def _receive(self, message: bytes) -> None:
        self._silent_beats = 0
        if message != _HEARTBEAT:
            self._pool.receive(self, self._decode(message))
        elif not self.was_ready:
            self.was_ready = True
            self._pool.add(self)


def _main(parent: Parent) -> None:
    runtime.tune_process()
    runtime.run(_serve(parent, parent.receive()))


async def _serve(parent: Parent, config: WorkerConfig) -> None:
    loop = asyncio.get_running_loop()
    decode = msgpack.Decoder(Order).decode

    def obey(order: bytes) -> None:
        with parent.told_of_errors():
            executor.send(decode(order))

    def deliver(report: Report) -> None:
        with parent.told_of_errors():
            parent.send(msgpack.encode(report))

    executor = AsyncExecutor(Worker(config), deliver)
    parent.listen(lambda order: loop.call_soon_threadsafe(obey, order))
    while True:
        parent.send(_HEARTBEAT)
        await asyncio.sleep(_HEARTBEAT_SECONDS)
