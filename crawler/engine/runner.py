"""Choosing where a crawl's work runs."""

from contextlib import suppress

from crawler.engine.address import first_address
from crawler.errors import UsageError
from crawler.fetch.fetcher import Fetcher
from crawler.fetch.worker import Brief, Worker
from crawler.runners.pool import Runner
from crawler.runners.processes import LocalRunner
from crawler.settings.all import Settings


def check_runner(settings: Settings) -> None:
    """Raises UsageError if the work cannot run where it is asked to. Connects to nothing."""
    if settings.cluster.cluster is None:
        return
    from crawler.runners.cluster.checks import check_installed, scheduler_address

    if any(_is_folder(given, settings.start.public_url) for given in settings.start.url):
        raise UsageError("A cluster's workers cannot read a folder here. Leave out --cluster.")
    scheduler_address(settings.cluster)
    check_installed()


async def start_runner(settings: Settings, brief: Brief, fetcher: Fetcher) -> Runner:
    """`fetcher` made the first requests, and holds their connection and cookies."""
    pace = settings.pace
    if settings.cluster.cluster is not None:
        from crawler.runners.cluster.runner import ClusterRunner

        return await ClusterRunner.start(settings.cluster, brief, pace.concurrency)
    # Chromium's own processes already use the cores.
    workers = 0 if pace.workers is None and settings.render.is_on else pace.workers
    return LocalRunner(brief, Worker(brief, fetcher), workers, pace.concurrency)


def _is_folder(given: str, public_url: str | None) -> bool:
    with suppress(UsageError):  # a list of URLs, or a mistake that the plan reports
        return first_address(given, public_url)[0].folder is not None
    return False
