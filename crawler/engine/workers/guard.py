"""One page costs one URL: a page that may be costly is parsed where it can be stopped."""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from crawler.model import Failure, Job, Record, Rule
from crawler.page.cost import is_cheap_to_parse
from crawler.page.extract import ExtractOptions, Extractor
from crawler.page.headers import HTML_TYPES
from crawler.page.response import Response
from crawler.urls.site import Site

if TYPE_CHECKING:
    from crawler.engine.workers.parser_process import ParserProcess

T = TypeVar("T")


class GuardedParser:
    """A worker's only way to parse HTML. No page holds up the loop for long or exhausts memory.

    A cheap page is parsed on the spot. The first other one starts a process, kept until `close`.
    """

    def __init__(self, site: Site, options: ExtractOptions) -> None:
        self._site, self._options = site, options
        self._extractor = Extractor(site, options)
        self._process: ParserProcess | None = None
        self.read_not_modified = self._extractor.read_not_modified  # there is no HTML in that

    async def extract(self, job: Job, response: Response) -> Record:
        if job.answer and (unchanged := self._extractor.recognise(job, response)):
            return unchanged
        record = await self.run(Extractor.__call__, job, response)
        if isinstance(record, Failure):
            return Record(job.ticket, response.status, response.seconds, failure=record)
        return record

    async def run(
        self, read: Callable[[Extractor, Job, Response], T], job: Job, response: Response
    ) -> T | Failure:
        """`read` and its result must be picklable."""
        is_page = response.status == 200 and response.media_type in HTML_TYPES
        if not is_page or is_cheap_to_parse(response.body):
            return read(self._extractor, job, response)
        from crawler.engine.workers.parser_process import LimitError, ParserProcess

        self._process = self._process or ParserProcess(self._site, self._options)
        try:
            return await asyncio.wrap_future(self._process.submit(read, job, response))
        except LimitError as limit:
            return Failure(Rule.TOO_LARGE, f"its HTML takes over {limit} to parse")

    def close(self) -> None:
        if process := self._process:
            self._process = None
            process.close()
