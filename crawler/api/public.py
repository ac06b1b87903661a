"""What `crawler` exports. The work's own modules are imported only once it starts."""

import asyncio
import inspect
import os
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING

from crawler.api.background import POLL_SECONDS, BackgroundCrawl
from crawler.engine.progress import Progress as Progress
from crawler.errors import LockedError as LockedError
from crawler.errors import SitecombError as SitecombError
from crawler.errors import UsageError as UsageError
from crawler.publish.summary import CrawlResult as CrawlResult

if TYPE_CHECKING:
    from crawler.api.stored import StoredCrawl

_Path = str | os.PathLike[str]


def crawl(
    url: _Path | Iterable[str] | None = None,
    *,
    out: _Path | None = None,
    state: _Path | None = None,
    progress: Callable[[Progress], object] | None = None,
    **settings: object,
) -> CrawlResult:
    """Crawls a site or a folder and publishes its sitemap, as `sitecomb crawl` does.

    `settings` are the config's keys, with underscores. `progress` is called in this thread. A
    run that is held back or unfinished returns, and says so in `outcome`; one that fails raises
    SitecombError. After Ctrl-C, or an exception in `progress`, the same call resumes.
    """
    job = BackgroundCrawl({"url": url, "out": out, "state": state, **settings}, progress)
    try:
        while not job.ended.wait(POLL_SECONDS):
            for figures in job.news():
                if progress:
                    progress(figures)
    finally:
        job.stop()
        job.ended.wait()
    return job.result()


async def crawl_async(
    url: _Path | Iterable[str] | None = None,
    *,
    out: _Path | None = None,
    state: _Path | None = None,
    progress: Callable[[Progress], object] | None = None,
    **settings: object,
) -> CrawlResult:
    """`crawl`, without blocking the loop. `progress` is called on it, and may be async.

    If it is cancelled, it saves the crawl and frees the locks before it ends.
    """
    job = BackgroundCrawl({"url": url, "out": out, "state": state, **settings}, progress)
    try:
        while not job.ended.is_set():
            await asyncio.sleep(POLL_SECONDS)
            for figures in job.news():
                if progress and inspect.isawaitable(returned := progress(figures)):
                    await returned
    finally:
        job.stop()
        while not job.ended.is_set():
            await asyncio.sleep(POLL_SECONDS)
    return job.result()


def open_crawl(state: _Path) -> AbstractContextManager["StoredCrawl"]:
    """The latest crawl in a state file: its `pages()`, `links()`, `findings()` and `why(url)`."""
    from crawler.api.stored import open_stored

    return open_stored(Path(state).expanduser())
