"""From a page's raw record to the record of what its scripts make of it."""

import asyncio
import copy
import re

from msgspec.structs import replace
from multidict import CIMultiDict
from playwright.async_api import Error

from crawler.engine.workers.guard import GuardedParser
from crawler.engine.workers.worker import WorkerConfig
from crawler.errors import UsageError
from crawler.model import SCRIPT_REDIRECT, Facts, Failure, Job, Pointer, Record, RenderFacts, Rule
from crawler.net.codings import too_large
from crawler.net.cookies import Jar
from crawler.net.fetcher import Fetcher
from crawler.net.retry import REFUSALS
from crawler.page.encoding import to_utf8
from crawler.page.headers import HTML_TYPES
from crawler.page.response import Response
from crawler.render.browser import Browser
from crawler.render.compare import decisive_fault, differences, page_lacks_content, read_headlines
from crawler.render.policy import RequestPolicy
from crawler.render.relay import Sources
from crawler.render.tab import PageLoad, StuckError
from crawler.render.traffic import Fault, Traffic
from crawler.settings.render import Render
from crawler.urls.identity import identity, only_adds_parameters, split_origin
from crawler.urls.links import LinkResolver

_CLOSING_SECONDS = 1.0
_FRAGMENT_ROUTE = re.compile(r' href="(?!https?:|//)[^"#]{0,200}#!?/\w')  # as a browser writes it


class ChromiumRenderer:
    """Runs pages in Chromium. A page that did not run properly fails; it never passes as empty."""

    def __init__(
        self, config: WorkerConfig, settings: Render, fetcher: Fetcher, parser: GuardedParser
    ) -> None:
        site, network = config.site, config.network
        self.browser = Browser(settings, network.user_agent)
        self._origin = site.origin
        self._settings = settings
        self._limit = network.max_page_bytes
        self._own = (f"{site.origin}/", f"{split_origin(site.copy or site.base)[0]}/")
        self._parser = parser
        self._links = LinkResolver(site, config.options.reading.strip_param)
        self._policy = RequestPolicy(site, settings, config.robots_txt)
        self._sources = Sources(site, network, fetcher)

    async def start(self) -> None:
        await self.browser.start()

    async def rest(self) -> None:
        await self.browser.close()

    async def revise(self, job: Job, response: Response, raw: Record, jar: Jar) -> Record:
        """Returns `raw` itself for what is no page, or needs no browser."""
        facts = raw.facts
        if raw.status != 200 or not facts or facts.redirect or facts.content_type not in HTML_TYPES:
            return raw
        lacked_content = facts.is_app_shell or await self._parser.run(
            page_lacks_content, job, response
        )
        if isinstance(lacked_content, Failure):
            return _failed(raw, lacked_content)
        if not (self._settings.render or lacked_content):
            return raw
        load = await self._run(job.url, self._document(job.url, response, jar), jar)
        if isinstance(load, Failure):
            return _failed(raw, load)
        if load.html is None:
            if fault := next((each for each in load.faults if each.spoils_app), None):
                return _failed_by(raw, fault)  # it may have left for an error page
            rendered = replace(raw, facts=copy.copy(facts))
        else:
            rendered = await self._read(job, response, raw, load, lacked_content=lacked_content)
        if rendered.facts is None:
            return rendered
        changes = differences(raw, rendered, await self._headlines(job, response, load))
        self._reconcile(load, raw, rendered.facts, changes)
        return await self._with_other_links(job, response, raw, load, rendered)

    async def close(self) -> None:
        await self.browser.close()
        await self._sources.close()

    def _document(self, url: str, response: Response, jar: Jar) -> Response:
        html = to_utf8(response.body, response.charset)[0]
        headers = CIMultiDict(response.headers)
        headers["Content-Type"] = f"{response.media_type}; charset=utf-8"
        headers.extend(("Set-Cookie", cookie) for cookie in self._sources.script_cookies(url, jar))
        return replace(response, headers=headers, body=html)

    async def _run(self, url: str, document: Response, jar: Jar) -> PageLoad | Failure:
        seconds = self._settings.render_timeout
        for _ in range(2):  # a crash may be another page's doing
            try:
                return await self._run_once(url, document, jar)
            except StuckError:
                detail = f"its scripts were still running after {seconds:g} s (--render-timeout)"
                return Failure(Rule.RENDER, detail)
            except UsageError as error:
                return Failure(Rule.RENDER, str(error))
            except (Error, TimeoutError):
                continue
        return Failure(Rule.RENDER, "the browser crashed on this page")

    async def _run_once(self, url: str, document: Response, jar: Jar) -> PageLoad:
        settings = self._settings
        async with self.browser.tab(self._origin) as tab:
            load = PageLoad(
                url,
                document,
                Traffic(self._policy, self._sources, jar),
                is_elsewhere=lambda address: bool(self._other_url(url, address)),
                is_own=lambda address: address.startswith(self._own),
            )
            try:
                await tab.run(load, settings.render_wait_for, settings.render_timeout, self._limit)
                load.traffic.is_over = True
                if load.tasks:  # the site's slot is free only once it has answered
                    await asyncio.wait(load.tasks, timeout=_CLOSING_SECONDS)
            finally:
                for task in load.tasks:
                    task.cancel()
        return load

    async def _read(
        self, job: Job, response: Response, raw: Record, load: PageLoad, *, lacked_content: bool
    ) -> Record:
        page = _as_rendered(response, load)
        if len(page.body) > self._limit:
            return _failed(raw, too_large(self._limit))
        rendered = await self._parser.extract(job, page)
        if rendered.facts is None:
            return rendered
        has_moved = bool(self._moved_to(load))
        if load.faults:
            # An app may also answer a fault by moving to its error page.
            is_empty = (
                has_moved
                or not load.has_selector
                or await self._parser.run(page_lacks_content, job, page)
            )
            if isinstance(is_empty, Failure):
                return _failed(raw, is_empty)
            if fault := decisive_fault(
                load.faults,
                lacked_content=lacked_content,
                lacks_content=is_empty,
                is_shell=rendered.facts.is_app_shell and not has_moved,
            ):
                return _failed_by(raw, fault)
        if not (load.has_selector or has_moved or _rules_itself_out(rendered.facts)):
            selector, seconds = self._settings.render_wait_for, self._settings.render_timeout
            detail = f"nothing matched --render-wait-for {selector} within {seconds:g} s"
            return _failed(raw, Failure(Rule.RENDER, detail))
        return rendered

    async def _headlines(
        self, job: Job, response: Response, load: PageLoad
    ) -> tuple[dict[str, str], dict[str, str]]:
        if load.html is None:
            return {}, {}
        before = await self._parser.run(read_headlines, job, response)
        after = await self._parser.run(read_headlines, job, _as_rendered(response, load))
        if isinstance(before, Failure) or isinstance(after, Failure):
            return {}, {}
        return before, after

    def _reconcile(
        self, load: PageLoad, raw: Record, facts: Facts, changes: tuple[tuple[str, str, str], ...]
    ) -> None:
        if target := self._moved_to(load):
            facts.redirect = Pointer(target, SCRIPT_REDIRECT)
        facts.rendering = RenderFacts(changes, _FRAGMENT_ROUTE.search(load.html or "") is not None)
        # An engine that meets noindex in the HTML does not run the script that would remove it.
        written = raw.facts.directives if raw.facts else ()
        facts.directives += tuple(each for each in written if each not in facts.directives)
        # The shell's validators and date say nothing of what its scripts fetch.
        facts.etag, facts.last_modified, facts.header_date = "", "", None

    async def _with_other_links(
        self, job: Job, response: Response, raw: Record, load: PageLoad, rendered: Record
    ) -> Record:
        """Adds those further down, and those that an engine follows before a script drops them."""
        kept = set(rendered.links)
        below = self._links.resolve_all(job.url, [*load.links_below], "utf-8")
        others = [url for url in dict.fromkeys(raw.links + below) if url not in kept]
        if not others:
            return rendered
        # The audit's facts point into the list of links, so both are read anew. In a header, the
        # links add nothing to the page's own anchors.
        headers = CIMultiDict(response.headers)
        headers.extend(("Link", f"<{url}>; rel=next") for url in others)
        again = await self._parser.extract(
            job, replace(_as_rendered(response, load), headers=headers)
        )
        return replace(again, facts=rendered.facts) if again.facts else again

    def _moved_to(self, load: PageLoad) -> str:
        """A page that stays, and only notes its state in its address, has not moved."""
        target = self._other_url(load.url, load.location)
        has_stayed = target and load.html is not None and only_adds_parameters(load.url, target)
        return "" if has_stayed else target

    def _other_url(self, url: str, address: str) -> str:
        """The clean address, unless it is the page's own."""
        target = self._links.resolve(url, address)
        return target if target and identity(target) != identity(url) else ""


def _as_rendered(response: Response, load: PageLoad) -> Response:
    return replace(response, body=(load.html or "").encode(errors="replace"), charset="utf-8")


def _rules_itself_out(facts: Facts) -> bool:
    """An app's "not found" view need not have the element that its pages have."""
    return facts.says_not_found or any("noindex" in each.value.lower() for each in facts.directives)


def _failed(raw: Record, failure: Failure) -> Record:
    return Record(raw.ticket, raw.status, raw.seconds, failure=failure)


def _failed_by(raw: Record, fault: Fault) -> Record:
    detail = f"the page needs {fault.url[:300]}, which {fault.reason}"
    record = _failed(raw, Failure(Rule.DROPPED if fault.may_pass else Rule.RENDER, detail))
    if fault.is_on_site and fault.status in REFUSALS:  # so that the crawl slows down
        return replace(record, status=fault.status, retry_after=fault.retry_after)
    return record
