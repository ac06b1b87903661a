"""One page costs one URL: a page that may be costly is parsed where it can be stopped."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Protocol, TypeVar, runtime_checkable

from crawler.model import Failure, Job, Record, Rule
from crawler.page.cost import is_cheap_to_parse
from crawler.page.extract import ExtractOptions, Extractor, Gatherer
from crawler.page.headers import HTML_TYPES
from crawler.page.response import Response
from crawler.urls.site import Site

if TYPE_CHECKING:
    from crawler.engine.workers.parser_process import ParserProcess

T = TypeVar("T")

_SLOW_PAGES = 3  # after so many, a worker gives up the user's expressions


@runtime_checkable
class _MayRunExpressions(Protocol):
    def without_expressions(self) -> Gatherer:
        """Equal to this gatherer, unless it has regular expressions of the user's."""


class GuardedParser:
    """A worker's only way to parse HTML. No page holds up the loop for long or exhausts memory.

    A cheap page is parsed on the spot. The first other one starts a process, kept until `close`.
    With the user's regular expressions no page is cheap, and a slow one costs only their values.
    """

    def __init__(self, site: Site, options: ExtractOptions) -> None:
        self._site, self._options = site, options
        self._extractor = Extractor(site, options)
        self._process: ParserProcess | None = None
        self.read_not_modified = self._extractor.read_not_modified  # there is no HTML in that
        plain = tuple(map(_without_expressions, options.gatherers))
        self._fallback: GuardedParser | None = None
        if plain != options.gatherers:
            self._fallback = GuardedParser(site, replace(options, gatherers=plain))
        self._turn, self._slow_pages = asyncio.Lock(), 0

    async def extract(self, job: Job, response: Response) -> Record:
        if job.answer and (unchanged := self._extractor.recognise(job, response)):
            return unchanged
        if self._fallback and _is_page(response):
            return await self._extract_with_expressions(self._fallback, job, response)
        record = await self.run(Extractor.__call__, job, response)
        if isinstance(record, Failure):
            return Record(job.ticket, response.status, response.seconds, failure=record)
        return record

    async def run(
        self, read: Callable[[Extractor, Job, Response], T], job: Job, response: Response
    ) -> T | Failure:
        """`read` and its result must be picklable."""
        if not _is_page(response) or is_cheap_to_parse(response.body):
            return read(self._extractor, job, response)
        return await self._run_apart(read, job, response)

    async def _extract_with_expressions(
        self, fallback: "GuardedParser", job: Job, response: Response
    ) -> Record:
        async with self._turn:  # or each page that waits would take its seconds too
            if self._slow_pages < _SLOW_PAGES:
                record = await self._run_apart(Extractor.__call__, job, response)
                if isinstance(record, Failure):
                    record = await fallback.extract(job, response)
                    self._slow_pages += record.failure is None  # else the HTML was to blame
                return record
        return await fallback.extract(job, response)

    async def _run_apart(
        self, read: Callable[[Extractor, Job, Response], T], job: Job, response: Response
    ) -> T | Failure:
        from crawler.engine.workers.parser_process import LimitError, ParserProcess

        self._process = self._process or ParserProcess(self._site, self._options)
        try:
            return await asyncio.wrap_future(self._process.submit(read, job, response))
        except LimitError as limit:
            return Failure(Rule.TOO_LARGE, f"its HTML takes over {limit} to parse")

    def close(self) -> None:
        if self._fallback:
            self._fallback.close()
        if process := self._process:
            self._process = None
            process.close()


def _is_page(response: Response) -> bool:
    return response.status == 200 and response.media_type in HTML_TYPES


def _without_expressions(gatherer: Gatherer) -> Gatherer:
    return gatherer.without_expressions() if isinstance(gatherer, _MayRunExpressions) else gatherer
