"""One browser tab, which runs one page after another.

Requests are caught through the DevTools protocol: Playwright's own routing would let the
browser follow a redirect by itself.
"""

import asyncio
import base64
import contextlib
from collections.abc import Callable
from dataclasses import dataclass, field
from http.client import responses
from typing import Any

from playwright.async_api import CDPSession, Error, Page

from crawler.page.response import Response
from crawler.render.policy import Request
from crawler.render.scripts import LoadingScripts
from crawler.render.traffic import Fault, Traffic

_WATCH = "window[Symbol.for('sitecomb')]"
_GRACE_SECONDS = 2.0
_CLEARING_SECONDS = 5.0
_MAX_NAVIGATIONS = 3
_MAX_SCROLLS = 10  # times down a page that keeps growing
_SCROLLING_SECONDS = 10.0
_PATIENCE_AFTER_SCROLL_MS = 1_500
# The body is handed over whole and decoded; the rest would have the browser act on its own.
_WITHHELD = frozenset(
    {"content-encoding", "content-length", "transfer-encoding", "content-disposition", "link"}
    | {"refresh", "alt-svc", "strict-transport-security", "www-authenticate"}
)


class StuckError(Exception):
    """The page's scripts never let go of the tab."""


@dataclass
class PageLoad:
    """A page to run, and what came of it."""

    url: str
    document: Response
    traffic: Traffic
    is_elsewhere: Callable[[str], bool]
    is_own: Callable[[str], bool]
    location: str = ""  # where the page has gone, or says that it is
    html: str | None = None  # None if the page left
    has_selector: bool = True
    may_load_more: bool = False  # when it is scrolled
    links_below: dict[str, None] = field(default_factory=dict)  # shown while it was scrolled
    faults: list[Fault] = field(default_factory=list)
    navigations: int = 0
    tasks: set[asyncio.Task[None]] = field(default_factory=set)


class Tab:
    """Runs a page within its time limit. Each request that it makes is answered by us or fails."""

    def __init__(self, page: Page, devtools: CDPSession, frame_id: str) -> None:
        self.page = page
        self._devtools = devtools
        self._frame_id = frame_id
        self._load: PageLoad | None = None
        self._left = asyncio.Event()
        self._scripts = LoadingScripts(page)
        devtools.on("Fetch.requestPaused", self._on_request)

    async def run(self, load: PageLoad, selector: str, seconds: float, limit: int) -> None:
        """Fills in `load`. After an exception, the tab is of no more use."""
        self._load = load
        self._left.clear()
        self._scripts.forget()
        settling = asyncio.create_task(self._settle(load, selector))
        try:
            await self._wait_for(settling, load, seconds)
            if settling.done() and not load.location:
                settling.result()
            if not load.location:
                await self._read(load, selector, limit, max(0, seconds - load.traffic.seconds))
            if not settling.done() and load.location == "about:blank":
                raise StuckError  # the page never arrived, and must not pass for an empty one
            load.faults = load.traffic.faults()  # what fails further down does not fail the page
            if load.may_load_more and settling.done():
                await self._find_links_below(load, seconds)
        finally:
            self._load = None
            settling.cancel()
            await asyncio.gather(settling, return_exceptions=True)

    async def clear(self, origin: str) -> None:
        """Stops the page and forgets what it stored: a search engine sees each page afresh."""
        async with asyncio.timeout(_CLEARING_SECONDS):
            await self.page.evaluate("try { sessionStorage.clear(); name = '' } catch {}")
            await self.page.goto("about:blank", wait_until="commit")
            stores = {"origin": origin, "storageTypes": "cookies,local_storage,indexeddb"}
            await self._devtools.send("Storage.clearDataForOrigin", stores)

    async def _wait_for(self, task: asyncio.Task[None], load: PageLoad, until: float) -> None:
        """Until the task ends, the page leaves, or the page's own time reaches `until`."""
        leaving = asyncio.create_task(self._left.wait())
        try:
            while not (task.done() or leaving.done()) and load.traffic.seconds < until:
                await asyncio.wait(
                    (task, leaving),
                    timeout=max(0.05, until - load.traffic.seconds),
                    return_when=asyncio.FIRST_COMPLETED,
                )
        finally:
            leaving.cancel()

    async def _find_links_below(self, load: PageLoad, seconds: float) -> None:
        """Only links are taken: a feed may also swap the page's address, title and canonical."""
        scrolling = asyncio.create_task(self._scroll(load))
        try:
            until = min(seconds, load.traffic.seconds + _SCROLLING_SECONDS)
            await self._wait_for(scrolling, load, until)
        finally:
            scrolling.cancel()
            await asyncio.gather(scrolling, return_exceptions=True)  # the page has been read

    async def _scroll(self, load: PageLoad) -> None:
        links, height = await self.page.evaluate(f"{_WATCH}.survey()")
        known = set(links)
        for _ in range(_MAX_SCROLLS):
            before = len(load.links_below), height
            passed = await self.page.evaluate(f"{_WATCH}.scroll()")
            if passed is None:
                return
            load.links_below |= {link: None for link in passed if link not in known}
            await self._come_to_rest(load, "", _PATIENCE_AFTER_SCROLL_MS)
            links, height = await self.page.evaluate(f"{_WATCH}.survey()")
            load.links_below |= {link: None for link in links if link not in known}
            if before == (len(load.links_below), height):
                return

    async def _settle(self, load: PageLoad, selector: str) -> None:
        try:
            await self.page.goto(load.url, wait_until="commit")
        except Error as error:
            if "interrupted by another navigation" not in error.message:
                raise
        await self._come_to_rest(load, selector)

    async def _come_to_rest(self, load: PageLoad, *settling: str | int) -> None:
        """`settling` is what `settle` in watch.js takes."""
        traffic = load.traffic
        while True:
            await traffic.idle.wait()
            before = traffic.begun, load.navigations
            await self._scripts.wait()
            try:
                await self.page.evaluate(f"given => {_WATCH}.settle(...given)", [*settling])
            except Error as error:
                if "context was destroyed" not in error.message:  # as it is by a reload
                    raise
            else:
                if before == (traffic.begun, load.navigations) and self._scripts.have_arrived:
                    return

    async def _read(self, load: PageLoad, selector: str, limit: int, seconds_left: float) -> None:
        try:
            async with asyncio.timeout(seconds_left + _GRACE_SECONDS + limit / 5e6):
                location, html, has_selector, load.may_load_more = await self.page.evaluate(
                    f"given => {_WATCH}.read(...given)", [selector, limit]
                )
        except TimeoutError:
            raise StuckError from None
        load.location = load.location or location
        load.html, load.has_selector = html, has_selector

    async def _on_request(self, event: dict[str, Any]) -> None:
        request, load = _request(event), self._load
        response = None
        if load and request.kind == "Document":
            if event["frameId"] == self._frame_id and request.method == "GET":
                response = self._navigate(load, request.url)
        elif load and load.navigations and (task := asyncio.current_task()):
            load.tasks.add(task)
            response = await load.traffic.answer(request)
        command: dict[str, Any] = {"requestId": event["requestId"]}
        with contextlib.suppress(Error):  # the page may be gone, or have withdrawn the request
            if load and response:
                fields = _fulfilment(request, response, is_own=load.is_own(request.url))
                with contextlib.suppress(Error):  # such as for a header that it cannot take
                    await self._devtools.send("Fetch.fulfillRequest", command | fields)
                    return
            # Any other reason would put an error page in place of a page that tried to leave.
            await self._devtools.send("Fetch.failRequest", command | {"errorReason": "Aborted"})

    def _navigate(self, load: PageLoad, url: str) -> Response | None:
        if load.navigations and load.is_elsewhere(url):
            load.location = load.location or url
            self._left.set()
            return None
        if load.navigations >= _MAX_NAVIGATIONS:
            return None
        load.navigations += 1
        return load.document


def _request(event: dict[str, Any]) -> Request:
    sent = event["request"]
    headers = {name.lower(): value for name, value in sent["headers"].items()}
    parts = (base64.b64decode(part.get("bytes", "")) for part in sent.get("postDataEntries", ()))
    return Request(sent["url"], event["resourceType"], sent["method"], headers, b"".join(parts))


def _fulfilment(request: Request, response: Response, *, is_own: bool) -> dict[str, Any]:
    added = {}
    if "Content-Type" not in response.headers and response.media_type:
        added["content-type"] = response.media_type
    if is_own and (origin := request.headers.get("origin")):
        added["access-control-allow-origin"] = origin
        added["access-control-allow-credentials"] = "true"
    withheld = _WITHHELD | added.keys() | (set() if is_own else {"set-cookie"})
    kept = [pair for pair in response.headers.items() if pair[0].lower() not in withheld]
    return {
        "responseCode": response.status,
        "responsePhrase": responses.get(response.status, "Status"),  # apps show it on error pages
        "responseHeaders": [
            {"name": name, "value": value.encode(errors="replace").decode()}
            for name, value in (*kept, *added.items())
        ],
        "body": base64.b64encode(response.body).decode(),
    }
