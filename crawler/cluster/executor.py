"""One Dask worker as an executor: a chain of plain tasks, all pinned to that worker."""

import asyncio
import contextlib
import operator
import uuid
from pkgutil import resolve_name
from typing import Any

from msgspec import msgpack

from crawler.cluster import wire
from crawler.engine.workers.messages import Order
from crawler.engine.workers.pool import Pool
from crawler.engine.workers.worker import WorkerConfig
from crawler.version import VERSION

_RENEW_SECONDS = wire.LEASE_SECONDS / 5
_SILENT_SECONDS = 30
_PRIORITY = 100  # behind a queue of other people's tasks, the lease would run out
_decode = msgpack.Decoder(wire.Reply).decode


class UnusableError(Exception):
    """This worker cannot take part in the crawl."""


class LostError(Exception):
    """The worker stopped answering."""


class DaskExecutor:
    """Relays orders and reports, one task at a time, and raises if the worker falls silent.

    Tasks name only the standard library, so the scheduler needs no sitecomb.
    """

    def __init__(self, client: Any, address: str, pool: Pool) -> None:
        self.is_open = False
        self._client, self._address, self._pool = client, address, pool
        self._service = uuid.uuid4().hex
        self._serve: Any = None  # a future: the worker's own copy of the task's function
        self._order: Order | None = None
        self._ordered = asyncio.Event()

    def send(self, order: Order) -> None:
        self._order = wire.join_orders(self._order, order)
        self._ordered.set()

    async def open(self, config: WorkerConfig) -> None:
        """Nothing about the site is sent until the worker has shown the right version."""
        try:
            version = await _result(self._submit(resolve_name, "crawler.version:VERSION"))
        except UnusableError:
            raise UnusableError("sitecomb is not installed there") from None
        if version != VERSION:
            raise UnusableError(f"it has sitecomb {version}, and this is {VERSION}")
        self._serve = self._submit(resolve_name, "crawler.cluster.service:serve")
        if problem := (await self._call(wire.opening(self._service, config))).problem:
            raise UnusableError(problem)
        self.is_open = True

    async def work(self) -> None:
        """Ends only by raising."""
        number = 0
        while True:
            number += 1
            order, self._order = self._order, None
            self._ordered.clear()
            reply = await self._call(wire.Batch(self._service, number, order))
            if reply.report is None:
                raise LostError(reply.problem)
            self._pool.receive(self, reply.report)
            # Even when busy it waits a moment, so that the engine's answer goes with its next task.
            with contextlib.suppress(TimeoutError):
                await asyncio.sleep(0.002)
                async with asyncio.timeout(0 if reply.report.active else _RENEW_SECONDS):
                    await self._ordered.wait()

    async def close(self) -> None:
        with contextlib.suppress(LostError, UnusableError):
            await self._call(wire.Close(self._service))

    def release(self) -> None:
        if self._serve is not None:
            self._serve.release()

    async def _call(self, call: wire.Call) -> wire.Reply:
        sealed = await _result(self._submit(operator.call, self._serve, wire.seal(call)))
        return _decode(sealed.getvalue())

    def _submit(self, *call: object) -> Any:
        if self._client.status != "running":
            raise LostError("the scheduler is gone")
        # Pinned, because a batch that Dask ran again elsewhere would be outside the site's budget.
        return self._client.submit(
            *call,
            key=f"sitecomb-{uuid.uuid4().hex}",
            pure=False,
            workers=[self._address],
            allow_other_workers=False,
            retries=0,
            priority=_PRIORITY,
        )


async def _result(future: Any) -> Any:
    """Releases the future, however it ends."""
    outcome = asyncio.ensure_future(future)
    try:
        # A second at a time, so that a stall of this process is not blamed on the worker.
        for _ in range(_SILENT_SECONDS):
            if not outcome.done():
                await asyncio.wait([outcome], timeout=1)
        if not outcome.done() or outcome.cancelled():
            raise LostError("it stopped answering")
        error = outcome.exception()
        if isinstance(error, ImportError | AttributeError):
            raise UnusableError(f"its sitecomb does not load ({error})")
        if error:
            raise LostError(f"its task ended with {type(error).__name__}")
        return outcome.result()
    finally:
        outcome.cancel()
        future.release()
