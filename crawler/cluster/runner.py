"""Keeping a pool supplied with an executor for each worker that the scheduler has."""

import asyncio
import logging
import time
from contextlib import ExitStack
from typing import Any, Self

from crawler.cluster.checks import is_exposed, scheduler_address
from crawler.cluster.connection import connect, quiet_dask
from crawler.cluster.executor import DaskExecutor, LostError, UnusableError
from crawler.cluster.pool import ClusterPool
from crawler.cluster.wire import LEASE_SECONDS
from crawler.engine.workers.worker import WorkerConfig
from crawler.errors import SitecombError
from crawler.settings.cluster import Cluster
from crawler.version import VERSION

log = logging.getLogger(__name__)

_POLL_SECONDS = 0.5
_SILENT_POLLS = 60
_CLOSING_SECONDS = 3
_RESUMES = "The same command resumes the crawl."


class ClusterRunner:
    """Follows the cluster's workers as they come and go, and fails the pool if none can be used."""

    def __init__(
        self, client: Any, settings: Cluster, config: WorkerConfig, concurrency: int
    ) -> None:
        self.pool = ClusterPool()
        self._client, self._settings, self._config = client, settings, config
        self._address = scheduler_address(settings)
        self._concurrency = concurrency
        self._supervisors: dict[str, asyncio.Task[None]] = {}
        self._executors: dict[str, DaskExecutor] = {}
        self._unusable: dict[str, str] = {}
        self._no_workers_since: float | None = None
        self._has_advised = self._is_ending = False
        self._undo = ExitStack()
        self._watcher = asyncio.create_task(self._watch())

    @classmethod
    async def start(cls, settings: Cluster, config: WorkerConfig, concurrency: int) -> Self:
        with ExitStack() as undo:
            undo.enter_context(quiet_dask())
            runner = cls(await connect(scheduler_address(settings)), settings, config, concurrency)
            runner._undo = undo.pop_all()
        return runner

    def expect(self, queued: int) -> None:
        """The size of the cluster is its owner's business."""

    async def close(self) -> None:
        """Bounded: a worker that is not told lets go when its lease runs out."""
        self._is_ending = True
        executors = [executor for executor in self._executors.values() if executor.is_open]
        tasks = [self._watcher, *self._supervisors.values()]
        for task in tasks:
            task.cancel()
        with self._undo:
            await asyncio.gather(*tasks, return_exceptions=True)
            await _briefly(asyncio.gather(*(executor.close() for executor in executors)))
            await _briefly(asyncio.ensure_future(self._client.close()))

    async def _watch(self) -> None:
        try:
            while True:
                self._match_workers(await self._poll_workers())
                self._check_has_workers()
                await asyncio.sleep(_POLL_SECONDS)
        except Exception as error:  # the crawl must hear of it, or it would wait for ever
            self._is_ending = True
            self.pool.fail(error)

    async def _poll_workers(self) -> set[str]:
        asking = asyncio.ensure_future(self._ask_for_workers())
        try:
            # Counting beats rather than seconds, a stall of this process is no lost scheduler.
            for _ in range(_SILENT_POLLS):
                await asyncio.wait([asking], timeout=_POLL_SECONDS)
                if asking.done() or self._client.status != "running":
                    break
            if asking.done() and not asking.exception() and self._client.status == "running":
                return asking.result()
        finally:
            asking.cancel()
        raise SitecombError(f"Lost the scheduler at {self._address}. {_RESUMES}")

    async def _ask_for_workers(self) -> set[str]:
        return set(await self._client.nthreads())

    def _match_workers(self, present: set[str]) -> None:
        self._unusable = {
            address: why for address, why in self._unusable.items() if address in present
        }
        for address, supervisor in list(self._supervisors.items()):
            if supervisor.done():
                del self._supervisors[address]
                if not supervisor.cancelled():
                    supervisor.result()
            elif address not in present:
                supervisor.cancel()
        for address in sorted(present - self._supervisors.keys() - self._unusable.keys()):
            self._supervisors[address] = asyncio.create_task(self._supervise(address))
        if len(self._supervisors) > self._concurrency and not self._has_advised:
            self._has_advised = True
            log.warning(
                "--concurrency %d holds for the whole cluster, so some of its %d workers are idle.",
                self._concurrency,
                len(self._supervisors),
            )

    def _check_has_workers(self) -> None:
        if any(executor.is_open for executor in self._executors.values()):
            self._no_workers_since = None
            return
        if self._unusable and not self._supervisors:
            address, why = next(iter(self._unusable.items()))
            raise SitecombError(f"No worker of the cluster can be used. {address}: {why}")
        now, limit = time.monotonic(), self._settings.cluster_wait
        if self._no_workers_since is None:
            self._no_workers_since = now
            if not self._supervisors:
                log.warning("The cluster has no workers. Waiting up to %g s for one.", limit)
        elif now - self._no_workers_since > limit:
            raise SitecombError(
                f"No worker of {self._address} was ready within {limit:g} s. Start one, or raise"
                f" --cluster-wait. {_RESUMES}"
            )

    async def _supervise(self, address: str) -> None:
        if is_exposed(address) and not self._settings.cluster_plaintext:
            self._refuse(address, "it does not use TLS. Turn TLS on, or add --cluster-plaintext.")
            return
        executor = self._executors[address] = DaskExecutor(self._client, address, self.pool)
        why = "it left the cluster"
        try:
            await executor.open(self._config)
            self.pool.add(executor)
            log.info("Using the worker %s.", address)
            self._no_workers_since = None
            await executor.work()
        except UnusableError as error:
            self._refuse(address, f"{error}. Workers need sitecomb {VERSION} and the same extras.")
        except LostError as error:
            why = str(error)
        finally:
            del self._executors[address]
            if not self._is_ending and self._client.status == "running":
                self._drop(executor, address, why)

    def _refuse(self, address: str, why: str) -> None:
        self._unusable[address] = why
        log.warning("Not using the worker %s: %s", address, why)

    def _drop(self, executor: DaskExecutor, address: str, why: str) -> None:
        executor.release()
        if executor.is_open:
            # It may only be cut off. One late task can renew its lease, and the site may still be
            # answering its last requests after that.
            seconds = 2 * LEASE_SECONDS + self._config.network.timeout
            self.pool.lose(executor, keep_share_for=seconds)
            log.warning(
                "Lost the worker %s: %s. Its URLs go to the others now, its connections in %g s.",
                address,
                why,
                seconds,
            )


async def _briefly(work: "asyncio.Future[Any]") -> None:
    await asyncio.wait([work], timeout=_CLOSING_SECONDS)
    work.cancel()
    await asyncio.gather(work, return_exceptions=True)
