"""The app's own runs: one at a time for each site, each in a process of its own."""

import asyncio
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from aiohttp import web

from crawler.engine.workers.child import ChildProcess
from crawler.engine.workers.crashes import ChildError
from crawler.errors import Exit, LockedError, UsageError
from crawler.net.tls import import_aiohttp_quickly
from crawler.publish.summary import Summary
from crawler.settings.all import Settings
from crawler.settings.watch import Watch
from crawler.sites.configs import SiteConfig
from crawler.sites.status import find_state
from crawler.store.last_run import running_since
from crawler.ui.children import answer_of
from crawler.ui.folder import SitesFolder
from crawler.ui.secrets import without_secrets
from crawler.ui.watch.child import Order, run_job

BUSY_ELSEWHERE = (
    "This site is being crawled by a scheduled job or in a terminal. Try again when that has ended."
)
_SECONDS_TO_STOP = 30  # after which a kill costs a crawl at most its last second


class Job:
    """One run. Make it on the server's loop: its process ends with the thread that started it."""

    def __init__(self, order: Order) -> None:
        self.is_dry_run = order.settings.guard.dry_run
        self.started_at, self.ended_at = time.time(), 0.0
        self.is_stopping = self._is_told = False
        self.summary: Summary | None = None  # once it has ended; fit to send to the page
        self._settings = order.settings
        self._child = ChildProcess(run_job, prepare=import_aiohttp_quickly)
        self._task = asyncio.create_task(self._follow(order))

    @property
    def is_running(self) -> bool:
        return self.summary is None

    async def wait(self) -> Summary:
        return await asyncio.shield(self._task)

    async def stop(self) -> None:
        """Saves the crawl, so that the next run resumes it."""
        self.is_stopping = True
        with suppress(TimeoutError):
            await asyncio.wait_for(self.wait(), _SECONDS_TO_STOP)
        if self.is_running:
            self._child.kill()
        await self.wait()

    def _pass_on_stop(self) -> None:
        if self.is_stopping and not self._is_told:
            self._child.send(KeyboardInterrupt())
            self._is_told = True

    async def _follow(self, order: Order) -> Summary:
        try:
            summary: Summary = await answer_of(self._child, order, self._pass_on_stop)
        except ChildError as error:
            reason = f"The crawl broke off: {error}. What it had found is saved."
            summary = Summary(reasons=[reason])
            summary.exit_code = Exit.INTERRUPTED if self.is_stopping else Exit.FAILED
        for texts in (summary.reasons, summary.warnings):
            texts[:] = [without_secrets(text, self._settings) for text in texts]
        if late := summary.error_after_publish:
            summary.error_after_publish = without_secrets(late, self._settings)
        self.summary, self.ended_at = summary, time.time()
        return summary


class Jobs:
    """The latest job of each site. None runs `on-publish`, which stays due for the next command."""

    def __init__(self, folder: SitesFolder) -> None:
        self._folder = folder
        self._latest: dict[str, Job] = {}

    def latest(self, name: str) -> Job | None:
        return self._latest.get(name)

    def start(
        self,
        name: str,
        *,
        dry_run: bool = True,
        overrides: Mapping[str, object] | None = None,
        revises: bool = False,
        reviewed: str | None = None,
    ) -> Job:
        """An unfinished crawl is resumed. `revises` and `reviewed` are as for `run_crawl`.

        `overrides` are config keys with their values, and must never come from a request.
        """
        config = self._folder.config(name, overrides)
        self.check_startable(name, config)
        settings = as_dry_run(config.settings) if dry_run else config.settings
        self._latest[name] = job = Job(Order(settings, revises, reviewed))
        return job

    def check_startable(self, name: str, config: SiteConfig) -> None:
        if (job := self.latest(name)) and job.is_running:
            raise LockedError("This site is being crawled already.")
        if config.problem:
            raise UsageError(config.problem)
        if (state := find_state(config.settings)) and running_since(state):
            raise LockedError(BUSY_ELSEWHERE)

    async def forget(self, name: str) -> None:
        """Stops it too. A new site may get the name, and must not inherit the result."""
        if job := self._latest.get(name):
            await job.stop()
            self._latest.pop(name, None)

    async def stop_all(self) -> None:
        await asyncio.gather(*(job.stop() for job in self._latest.values()))


def as_dry_run(settings: Settings) -> Settings:
    """It writes only to the state file, and tells nobody. The crawl's shape stays cron's."""
    return replace(
        settings,
        guard=replace(settings.guard, dry_run=True),
        watch=Watch(),
        audit=replace(settings.audit, report=None, audit=settings.audit.fact_options is not None),
        run=replace(settings.run, log_file=None, metrics_file=None),
    )


JOBS = web.AppKey("jobs", Jobs)
