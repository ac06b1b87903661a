"""What every source of pages offers, and the pacing that they share."""

import asyncio
import time
from typing import Protocol

from crawler.model import Failure
from crawler.net.cookies import Cookie, Jar
from crawler.page.response import Response


class Pacer:
    """Spaces the starts of requests. Changes apply at once, also to those that are waiting."""

    def __init__(self) -> None:
        self.interval = 0.0
        self._paused_until = 0.0
        self._last_start = 0.0
        self._turns = asyncio.Lock()

    def pause(self, seconds: float) -> None:
        self._paused_until = max(self._paused_until, time.monotonic() + seconds)

    async def wait(self) -> None:
        if self.interval or self._paused_until:
            async with self._turns:
                while (delay := self._next_start() - time.monotonic()) > 0:
                    await asyncio.sleep(min(delay, 0.25))
                self._paused_until = 0.0
        self._last_start = time.monotonic()

    def _next_start(self) -> float:
        return max(self._paused_until, self._last_start + self.interval)


class Fetcher(Protocol):
    """Takes public URLs, follows no redirects and raises nothing."""

    pacer: Pacer
    certificate_expires_at: int | None  # of the site, once it has answered over verified TLS

    async def page(
        self, url: str, etag: str = "", last_modified: str = "", jar: Jar | None = None
    ) -> Response | Failure:
        """Reads the body only if it is HTML. Cookies come from `jar`, and go into it."""

    async def file(self, url: str, limit: int) -> Response | Failure:
        """Reads a body of any type, and cuts it off after `limit` bytes."""

    def new_cookies(self) -> list[Cookie]:
        """Under --keep-cookies, those that the site has set since the last call."""

    def accept_cookies(self, cookies: list[Cookie]) -> None:
        """Sends these with every request that brings no jar."""

    async def close(self) -> None: ...
