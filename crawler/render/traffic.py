"""The requests of one page while it renders."""

import asyncio
import time
from collections import Counter
from dataclasses import dataclass

from multidict import CIMultiDict

from crawler.model import Failure, Rule
from crawler.net.cookies import Jar
from crawler.net.meter import current_meter, metered
from crawler.page.headers import retry_after_seconds
from crawler.page.response import Response
from crawler.render.policy import Request, RequestPolicy, Route
from crawler.render.relay import Sources

MAX_REQUESTS = 1_000
_MAX_REPEATS = 3  # beyond this the page is polling
_OVERDUE_SECONDS = 0.5


@dataclass(frozen=True)
class Fault:
    """A script or data that the page asked for and did not get."""

    url: str
    reason: str
    is_on_site: bool
    may_pass: bool
    status: int = 0
    retry_after: float | None = None

    @property
    def spoils_app(self) -> bool:
        """An app may fill the gap with an error message, so its looks prove nothing."""
        return self.is_on_site and self.may_pass


class Traffic:
    """The job holds one of the site's slots, so its requests to the site take turns."""

    def __init__(self, policy: RequestPolicy, sources: Sources, jar: Jar) -> None:
        self.begun = 0
        self.is_over = False  # then requests that still wait their turn are not made
        self.idle = asyncio.Event()
        self.idle.set()
        self._policy = policy
        self._sources = sources
        self._jar = jar
        self._meter = current_meter()  # the job's: the browser calls from tasks of its own
        self._turn = asyncio.Lock()
        self._faults: dict[str, Fault] = {}
        self._repeats: Counter[tuple[str, str, bytes]] = Counter()
        self._open: dict[int, tuple[float, Fault]] = {}
        self._started = time.monotonic()
        self._paced_since: float | None = None

    @property
    def seconds(self) -> float:
        """The page's own time: waiting for the rate limit does not count."""
        return (self._paced_since or time.monotonic()) - self._started

    def faults(self) -> list[Fault]:
        overdue = self.seconds - _OVERDUE_SECONDS
        late = [fault for since, fault in self._open.values() if since < overdue]
        return [*self._faults.values(), *late]

    async def answer(self, request: Request) -> Response | None:
        """None for a request that is refused or has failed."""
        route, url = self._policy.route(request), request.url
        is_on_site = route is not Route.OTHER_HOST
        key = (request.method, url, request.body)
        if route is Route.SKIP or self._repeats[key] >= _MAX_REPEATS:
            return None
        if route is Route.DISALLOWED:
            self._note(request, Fault(url, "is disallowed by robots.txt", True, False))
            return None
        if self.begun >= MAX_REQUESTS:
            reason = f"came after {MAX_REQUESTS:,} other requests"
            self._note(request, Fault(url, reason, is_on_site, False))
            return None
        self._repeats[key] += 1
        self.begun = number = self.begun + 1
        self._open[number] = self.seconds, Fault(url, "did not answer in time", is_on_site, True)
        self.idle.clear()
        try:
            answer = self._sources.cached(request) or await (
                self._from_site(request) if is_on_site else self._sources.from_other_host(request)
            )
        finally:
            del self._open[number]
            if not self._open:
                self.idle.set()
        self._faults.pop(url, None)  # the page may have asked again itself
        if fault := _fault(request, answer, is_on_site=is_on_site):
            self._note(request, fault)
        return answer if isinstance(answer, Response) else None

    async def _from_site(self, request: Request) -> Response | Failure:
        if "access-control-request-method" in request.headers:
            # A page that names the crawled copy by its own address looks foreign to the browser.
            asked = request.headers.get("access-control-request-headers", "")
            return Response(204, CIMultiDict({"Access-Control-Allow-Headers": asked}))
        async with self._turn:
            self._paced_since = time.monotonic()
            try:
                await self._sources.pacer.wait()
            finally:
                self._started += time.monotonic() - self._paced_since
                self._paced_since = None
            if self.is_over:
                return Failure(Rule.DROPPED, "the page has been read")
            with metered(self._meter):
                return await self._sources.from_site(request, self._jar)

    def _note(self, request: Request, fault: Fault) -> None:
        if request.kind != "Stylesheet":
            self._faults[request.url] = fault


def _fault(request: Request, answer: Response | Failure, *, is_on_site: bool) -> Fault | None:
    if isinstance(answer, Failure):
        may_pass = answer.rule not in (Rule.PRIVATE, Rule.TOO_LARGE)
        return Fault(request.url, f"failed: {answer.detail}", is_on_site, may_pass)
    status = answer.status
    may_pass = status in (408, 425, 429) or status >= 500
    # Data that is missing or needs a login is an answer, which the app will show.
    if may_pass or (status >= 400 and request.kind == "Script"):
        wait = retry_after_seconds(answer.headers.get("Retry-After", ""), time.time())
        return Fault(request.url, f"answered HTTP {status}", is_on_site, may_pass, status, wait)
    return None
