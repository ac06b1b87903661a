"""A crawl for a program that is not ours, whose threads and loops it must leave alone."""

import os
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import replace

from msgspec.structs import asdict

from crawler.api.journal import append_to_log
from crawler.engine.progress import Progress
from crawler.errors import UsageError
from crawler.publish.summary import CrawlResult, Summary
from crawler.runtime import Stop

POLL_SECONDS = 0.05


class BackgroundCrawl:
    """One run, started at once in a thread of its own, where it may block and start loops.

    Once `ended` is set, it holds no lock and no file. With a callback, nothing is published
    until the caller has dealt with the last of the `news`.
    """

    def __init__(self, keywords: Mapping[str, object], callback: object) -> None:
        if callback is not None and not callable(callback):
            raise UsageError(f"progress: {callback!r} will not do: expected a function.")
        self.ended = threading.Event()
        self._keywords, self._is_watched = keywords, callback is not None
        self._summary, self._stop = Summary(), Stop()
        self._progress, self._reported = Progress(), Progress()
        self._crawled, self._may_publish = threading.Event(), threading.Event()
        self._error: BaseException | None = None
        # A daemon, so that a second Ctrl-C can end the program, whatever the thread waits for.
        threading.Thread(target=self._run, name="sitecomb", daemon=True).start()

    def news(self) -> Iterator[Progress]:
        """A copy of the figures, if they have changed."""
        is_last, figures = self._crawled.is_set(), replace(self._progress)
        if figures != self._reported:
            self._reported = figures
            yield replace(figures)
        if is_last:
            self._may_publish.set()

    def stop(self) -> None:
        self._stop.request(KeyboardInterrupt())
        self._may_publish.set()

    def result(self) -> CrawlResult:
        if self._error:
            raise self._error
        return CrawlResult(**asdict(self._summary))

    def _run(self) -> None:
        try:
            from crawler.api.run import run_crawl
            from crawler.settings.load import settings_from_keywords

            settings, summary = settings_from_keywords(self._keywords, os.environ), self._summary
            watch = self._awaiting_caller() if self._is_watched else nullcontext()
            with self._stop.applied():
                run_crawl(settings, summary, self._progress, watch)
            ending = f"{summary.site} {summary.outcome}: {summary.listed:,} listed."
            append_to_log(settings.run.log_file, "INFO", ending)
            append_to_log(settings.run.log_file, "ERROR", " ".join(summary.reasons))
        except BaseException as error:
            self._error = error
        finally:
            self.ended.set()

    @contextmanager
    def _awaiting_caller(self) -> Iterator[None]:
        yield
        self._crawled.set()
        self._may_publish.wait()
