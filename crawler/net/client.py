"""The one way to retry a request, to follow its redirects and to ask for robots.txt.

A fetcher makes single requests; whatever takes more than one is here. The crawl loop alone queues
its retries and redirects in the frontier, by the same `retry_delay`.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Container
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from crawler.advice import advice
from crawler.errors import SitecombError
from crawler.model import Failure, Record, Rule, Ruling, Verdict
from crawler.net.fetcher import Pacer
from crawler.net.meter import is_spent
from crawler.net.retry import REFUSALS, retry_delay
from crawler.page.challenge import challenge_vendor
from crawler.page.headers import escape_raw_bytes, retry_after_seconds
from crawler.page.response import Response
from crawler.robots.file import MAX_BYTES as MAX_ROBOTS_BYTES
from crawler.robots.status import Availability, availability
from crawler.urls.identity import Cleaner, join

T = TypeVar("T")
Retried = TypeVar("Retried", bound=Record | Response | Failure)
GetFile = Callable[[str, int], Awaitable[Response | Failure]]  # as `Fetcher.file`

_MAX_HOPS = 10
_clean = Cleaner()


@dataclass(frozen=True)
class Landing(Generic[T]):
    """The last request in a chain of redirects."""

    url: str
    answer: T
    is_endless: bool = False  # it redirects once more, past the limit


async def with_retries(
    request: Callable[[], Awaitable[Retried]],
    retries: int,
    *,
    pacer: Pacer | None = None,
    final: Container[int] = (),
) -> Retried:
    """The first answer that stands by `retry_delay`, or whose status is `final`.

    Each try waits for `pacer`, and a host that asks for a pause gets it from all who share that.
    """
    attempt = 0
    while True:
        if pacer:
            await pacer.wait()
        answer = await request()
        record = _as_record(answer)
        delay = None if record.status in final else retry_delay(record, attempt, retries)
        if delay is None or is_spent():
            return answer
        if pacer and record.status in REFUSALS:
            pacer.pause(delay)
        await asyncio.sleep(delay)
        attempt += 1


def _as_record(answer: Record | Response | Failure) -> Record:
    if isinstance(answer, Response):
        wait = retry_after_seconds(answer.headers.get("Retry-After", ""), time.time())
        return Record(0, answer.status, retry_after=wait)
    return Record(0, failure=answer) if isinstance(answer, Failure) else answer


async def follow_redirects(
    url: str,
    request: Callable[[str], Awaitable[T]],
    next_url: Callable[[str, T], str],
    max_hops: int = _MAX_HOPS,
) -> Landing[T]:
    """Goes on until `next_url` is empty. Each hop is a `request`, so it passes the same gates."""
    target = url
    for _ in range(max_hops):
        url = target
        answer = await request(url)
        if not (target := next_url(url, answer)):
            break
    return Landing(url, answer, is_endless=bool(target))


def location(answer: Response | Failure) -> str:
    """Where a redirect points, as written. Empty for any other answer."""
    if isinstance(answer, Failure) or not 300 <= answer.status < 400:
        return ""
    return escape_raw_bytes(answer.headers.get("Location", ""))


async def download(
    get: GetFile, url: str, limit: int, may_contact: Callable[[str], bool], retries: int
) -> Landing[Response | Failure]:
    """A file, through the redirects that `may_contact` allows. A challenge page is no file."""

    async def get_once(url: str) -> Response | Failure:
        answer = await get(url, limit)
        if isinstance(answer, Failure) or answer.status >= 300:
            return answer
        vendor = challenge_vendor(answer.status, answer.headers, answer.body)
        return Failure(Rule.CHALLENGE, f"a challenge page from {vendor}") if vendor else answer

    def next_url(url: str, answer: Response | Failure) -> str:
        target = (written := location(answer)) and _clean(join(url, written))
        return target if target and may_contact(target) else ""

    return await follow_redirects(
        url, lambda hop: with_retries(lambda: get_once(hop), retries), next_url
    )


class ServedRobots(NamedTuple):
    """How a host answered for its robots.txt. `rules` never takes an outage for permission."""

    url: str  # after redirects
    status: int | None  # None if nothing usable came, and then `failure` says why
    body: bytes = b""
    content_type: str | None = None
    failure: Failure | None = None

    @property
    def no_answer(self) -> str:
        """Why there was none and what to do about it, or empty."""
        if self.status is not None or self.failure is None:
            return ""
        fix = advice(Ruling(Verdict.NO_RESPONSE, rule=self.failure.rule), None, self.url)
        return f"Cannot reach {self.url}: {self.failure.detail}. {fix}"

    def rules(self, fix: str = "Make it answer 200 or 404.") -> bytes:
        """What a crawler has to obey. Raises if it has to keep off the host."""
        state = availability(self.status)
        if state is Availability.UNREACHABLE:
            raise SitecombError(
                self.no_answer
                or f"{self.url} answers HTTP {self.status}, which tells crawlers to keep off the"
                f" whole site. {fix}"
            )
        return self.body if state is Availability.RULES else b""


async def download_robots(
    get: GetFile, origin: str, retries: int, may_contact: Callable[[str], bool] = lambda _: True
) -> ServedRobots:
    """Follows redirects to other hosts too (RFC 9309). One that is given up stays a redirect."""
    first = f"{origin}/robots.txt"
    landing = await download(get, first, MAX_ROBOTS_BYTES + 1, may_contact, retries)
    url, answer = landing.url, landing.answer
    if isinstance(answer, Failure):
        is_given_up = answer.rule is Rule.PRIVATE and url != first
        return ServedRobots(url, 302 if is_given_up else None, failure=answer)
    return ServedRobots(url, answer.status, answer.body, answer.headers.get("Content-Type"))
