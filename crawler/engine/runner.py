"""Choosing where a crawl's work runs."""

from crawler.fetch.fetcher import Fetcher
from crawler.fetch.worker import Brief, Worker
from crawler.runners.pool import Runner
from crawler.runners.processes import LocalRunner
from crawler.settings.all import Settings


async def start_runner(settings: Settings, brief: Brief, fetcher: Fetcher) -> Runner:
    """`fetcher` made the first requests, and holds their connection and cookies."""
    pace = settings.pace
    return LocalRunner(brief, Worker(brief, fetcher), pace.workers, pace.concurrency)
