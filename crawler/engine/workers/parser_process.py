"""A process that parses one page at a time, watched for the time and memory that it takes."""

import contextlib
import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from typing import Any, TypeVar

import psutil
from msgspec.structs import replace
from multidict import CIMultiDict

from crawler import runtime
from crawler.engine.workers.child import ChildProcess, Parent
from crawler.model import Job
from crawler.page.extract import ExtractOptions, Extractor
from crawler.page.response import Response
from crawler.urls.site import Site

T = TypeVar("T")

_MB = 2**20
# Real pages take about 0.1 s and 20 MB for each megabyte. Processor time is counted, so that a
# busy machine refuses no more pages than an idle one.
_BASE_SECONDS = 3.0
_SECONDS_PER_MB = 1.0
_LEAST_MEMORY = 512 * _MB
_MEMORY_PER_BYTE = 32
_WATCH_SECONDS = 0.02


class LimitError(Exception):
    """The message is the limit that the page went over."""


class ParserProcess:
    """Kills the process over a page that passes a limit, and starts another for the next page.

    A thread does the talking and watching, so both go on while the event loop is busy.
    """

    def __init__(self, site: Site, options: ExtractOptions) -> None:
        self._setup = site, options
        self._thread = ThreadPoolExecutor(1, "sitecomb-parser")
        self._child: ChildProcess | None = None
        self._usage: psutil.Process
        self._is_closed = False

    def submit(
        self, read: Callable[[Extractor, Job, Response], T], job: Job, response: Response
    ) -> Future[T]:
        """It may end in LimitError, or in ChildError for a fault of ours."""
        portable = replace(response, headers=CIMultiDict(response.headers))
        return self._thread.submit(self._call, (read, job, portable), len(response.body))

    def close(self) -> None:
        self._is_closed = True
        if child := self._child:
            child.kill()
        self._thread.shutdown(cancel_futures=True)
        self._stop()

    def _call(self, request: object, size: int) -> Any:
        try:
            child = self._child or self._start()
            seconds = _BASE_SECONDS + _SECONDS_PER_MB * (size // _MB)
            memory = max(_LEAST_MEMORY, _MEMORY_PER_BYTE * size)
            child.send(request)
            self._watch(child, seconds, memory)
            return child.receive()
        except BaseException:
            self._stop()
            raise

    def _watch(self, child: ChildProcess, seconds: float, memory: int) -> None:
        """Returns when there is an answer or the process is gone."""
        started = None  # most pages are done before the first look
        with contextlib.suppress(psutil.NoSuchProcess):
            while not child.poll(_WATCH_SECONDS):
                spent = sum(self._usage.cpu_times()[:2])
                started = spent if started is None else started
                if spent - started > seconds:
                    raise LimitError(f"{seconds:g} s")
                if self._usage.memory_info().rss > memory:
                    raise LimitError(f"{memory // _MB:,} MB of memory")

    def _start(self) -> ChildProcess:
        self._child = child = ChildProcess(_main)
        if self._is_closed:
            child.kill()
        child.send(self._setup)
        self._usage = psutil.Process(child.receive())
        return child

    def _stop(self) -> None:
        if child := self._child:
            self._child = None
            child.close()


def _main(parent: Parent) -> None:
    runtime.tune_process()
    extractor = Extractor(*parent.receive())
    parent.send(os.getpid())  # on Windows, the process that was started may be only a launcher
    requests: SimpleQueue[Any] = SimpleQueue()
    parent.listen(requests.put)
    while True:
        read, job, response = requests.get()
        parent.send(read(extractor, job, response))
