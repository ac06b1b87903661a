"""Keeping a pool supplied with a lane for each worker that the scheduler has."""

import asyncio
import logging
import time
from typing import Any, Self

from crawler.cluster.checks import is_exposed, scheduler_address
from crawler.cluster.connection import connect
from crawler.cluster.lane import DaskLane, LostError, UnfitError
from crawler.cluster.wire import LEASE_SECONDS
from crawler.engine.workers.pool import Pool
from crawler.engine.workers.worker import WorkerConfig
from crawler.errors import SitecombError
from crawler.settings.cluster import Cluster
from crawler.version import VERSION

log = logging.getLogger(__name__)

_ROLL_CALL_SECONDS = 0.5
_SILENT_ROLL_CALLS = 60
_PARTING_SECONDS = 3
_RESUMES = "The same command resumes the crawl."


class ClusterRunner:
    def __init__(
        self, client: Any, settings: Cluster, brief: WorkerConfig, concurrency: int
    ) -> None:
        self.pool = Pool(spread=True)
        self._client, self._settings, self._brief = client, settings, brief
        self._address = scheduler_address(settings)
        self._concurrency = concurrency
        self._keepers: dict[str, asyncio.Task[None]] = {}
        self._lanes: dict[str, DaskLane] = {}
        self._unfit: dict[str, str] = {}
        self._unmanned_since: float | None = None
        self._has_advised = self._is_ending = False
        self._watcher = asyncio.create_task(self._watch())

    @classmethod
    async def start(cls, settings: Cluster, brief: WorkerConfig, concurrency: int) -> Self:
        return cls(await connect(scheduler_address(settings)), settings, brief, concurrency)

    def expect(self, queued: int) -> None:
        """The size of the cluster is its owner's business."""

    async def close(self) -> None:
        """Bounded: a worker that is not told lets go when its lease runs out."""
        self._is_ending = True
        lanes = [lane for lane in self._lanes.values() if lane.is_open]
        tasks = [self._watcher, *self._keepers.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await _briefly(asyncio.gather(*(lane.close() for lane in lanes)))
        await _briefly(asyncio.ensure_future(self._client.close()))

    async def _watch(self) -> None:
        try:
            while True:
                self._muster(await self._roll_call())
                self._check_is_manned()
                await asyncio.sleep(_ROLL_CALL_SECONDS)
        except Exception as error:  # the crawl must hear of it, or it would wait for ever
            self._is_ending = True
            self.pool.fail(error)

    async def _roll_call(self) -> set[str]:
        asking = asyncio.ensure_future(self._ask_for_workers())
        try:
            # Counting beats rather than seconds, a stall of this process is no lost scheduler.
            for _ in range(_SILENT_ROLL_CALLS):
                await asyncio.wait([asking], timeout=_ROLL_CALL_SECONDS)
                if asking.done() or self._client.status != "running":
                    break
            if asking.done() and not asking.exception() and self._client.status == "running":
                return asking.result()
        finally:
            asking.cancel()
        raise SitecombError(f"Lost the scheduler at {self._address}. {_RESUMES}")

    async def _ask_for_workers(self) -> set[str]:
        return set(await self._client.nthreads())

    def _muster(self, present: set[str]) -> None:
        self._unfit = {address: why for address, why in self._unfit.items() if address in present}
        for address, keeper in list(self._keepers.items()):
            if keeper.done():
                del self._keepers[address]
                if not keeper.cancelled():
                    keeper.result()
            elif address not in present:
                keeper.cancel()
        for address in sorted(present - self._keepers.keys() - self._unfit.keys()):
            self._keepers[address] = asyncio.create_task(self._keep(address))
        if len(self._keepers) > self._concurrency and not self._has_advised:
            self._has_advised = True
            log.warning(
                "--concurrency %d holds for the whole cluster, so some of its %d workers are idle.",
                self._concurrency,
                len(self._keepers),
            )

    def _check_is_manned(self) -> None:
        if any(lane.is_open for lane in self._lanes.values()):
            self._unmanned_since = None
            return
        if self._unfit and not self._keepers:
            address, why = next(iter(self._unfit.items()))
            raise SitecombError(f"No worker of the cluster can be used. {address}: {why}")
        now, limit = time.monotonic(), self._settings.cluster_wait
        if self._unmanned_since is None:
            self._unmanned_since = now
            if not self._keepers:
                log.warning("The cluster has no workers. Waiting up to %g s for one.", limit)
        elif now - self._unmanned_since > limit:
            raise SitecombError(
                f"No worker of {self._address} was ready within {limit:g} s. Start one, or raise"
                f" --cluster-wait. {_RESUMES}"
            )

    async def _keep(self, address: str) -> None:
        if is_exposed(address) and not self._settings.cluster_plaintext:
            self._refuse(address, "it does not use TLS. Turn TLS on, or add --cluster-plaintext.")
            return
        lane = self._lanes[address] = DaskLane(self._client, address, self.pool)
        why = "it left the cluster"
        try:
            await lane.open(self._brief)
            self.pool.add(lane)
            log.info("Using the worker %s.", address)
            self._unmanned_since = None
            await lane.work()
        except UnfitError as error:
            self._refuse(address, f"{error}. Workers need sitecomb {VERSION} and the same extras.")
        except LostError as error:
            why = str(error)
        finally:
            del self._lanes[address]
            if not self._is_ending and self._client.status == "running":
                self._drop(lane, address, why)

    def _refuse(self, address: str, why: str) -> None:
        self._unfit[address] = why
        log.warning("Not using the worker %s: %s", address, why)

    def _drop(self, lane: DaskLane, address: str, why: str) -> None:
        lane.release()
        if lane.is_open:
            # It may only be cut off. One late task can renew its lease, and the site may still be
            # answering its last requests after that.
            seconds = 2 * LEASE_SECONDS + self._brief.network.timeout
            self.pool.lose(lane, keep_share_for=seconds)
            log.warning(
                "Lost the worker %s: %s. Its URLs go to the others now, its connections in %g s.",
                address,
                why,
                seconds,
            )


async def _briefly(work: "asyncio.Future[Any]") -> None:
    await asyncio.wait([work], timeout=_PARTING_SECONDS)
    work.cancel()
    await asyncio.gather(work, return_exceptions=True)
