"""What the features hand to a crawl. The engine imports none of them."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass

from crawler.engine.rationing import Rationer
from crawler.engine.workers.local import LocalRunner
from crawler.engine.workers.pool import Runner
from crawler.engine.workers.worker import Rendering, Worker, WorkerConfig
from crawler.net.fetcher import Fetcher
from crawler.page.extract import Gatherer
from crawler.settings.crawl import Pace
from crawler.store.database import Store
from crawler.store.notes import CrawlNote

# The URLs that a crawl has not met but should check, the most important first.
Orphans = Callable[[Store, CrawlNote], Iterable[str]]


@dataclass(frozen=True)
class Features:
    """The optional parts of a crawl. With none, it fetches plain HTML on this machine."""

    gatherers: tuple[Gatherer, ...] = ()
    rendering: Rendering | None = None
    # Given the workers' config and the concurrency, it takes the work off this machine.
    remote_runner: Callable[[WorkerConfig, int], Awaitable[Runner]] | None = None
    rationer: Rationer | None = None
    orphans: Orphans | None = None

    async def start_runner(self, config: WorkerConfig, pace: Pace, fetcher: Fetcher) -> Runner:
        """`fetcher` made the first requests, and holds their connection and cookies."""
        if self.remote_runner:
            return await self.remote_runner(config, pace.concurrency)
        # Chromium's own processes already use the cores.
        workers = 0 if pace.workers is None and self.rendering else pace.workers
        return LocalRunner(config, Worker(config, fetcher), workers, pace.concurrency)
