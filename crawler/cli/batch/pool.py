"""Keeping a few sites' processes going, and stopping them."""

import time
from collections.abc import Callable, Iterator, Sequence

from crawler.cli.batch.child import Order, SiteResult, crawl_site
from crawler.engine.workers.child import ChildProcess
from crawler.engine.workers.crashes import ChildError
from crawler.sites.configs import SiteConfig

_POLL_SECONDS = 0.05
_SECONDS_TO_STOP = 30  # after which a kill costs a crawl at most its last second


def crawl_sites(
    configs: Sequence[SiteConfig],
    order_for: Callable[[SiteConfig], Order],
    jobs: int,
    signals: Sequence[BaseException],
) -> Iterator[tuple[SiteConfig, SiteResult | str]]:
    """Each site as it ends, with its result or with how its process was lost.

    `signals` grows as they come. The first stops the crawls and starts no more; a second kills.
    """
    waiting, deadline = list(configs), None
    running: dict[ChildProcess, SiteConfig] = {}
    try:
        while running or (waiting and not signals):
            if signals and deadline is None:
                deadline = time.monotonic() + _SECONDS_TO_STOP
                for child in running:
                    child.send(signals[0])
            if deadline and (len(signals) > 1 or time.monotonic() > deadline):
                for child in running:
                    child.kill()
            # A run locks its output folder, so sitemaps that lie side by side take turns.
            busy = {config.out for config in running.values()}
            is_free = len(running) < jobs and not signals
            if is_free and (config := next((c for c in waiting if c.out not in busy), None)):
                waiting.remove(config)
                try:
                    running[child := ChildProcess(crawl_site)] = config
                    child.send(order_for(config))
                except OSError as error:
                    yield config, f"its process could not start: {error.strerror}"
                continue
            for child in [child for child in running if child.poll(_POLL_SECONDS / len(running))]:
                result = _result_of(child)
                yield running.pop(child), result
    finally:
        for child in running:
            child.close()


def _result_of(child: ChildProcess) -> SiteResult | str:
    try:
        result: SiteResult = child.receive()
    except ChildError as error:
        return str(error)
    finally:
        child.close()
    return result
