"""The scripts that a page is still waiting for, as the page itself sees it.

Our own count of requests begins late and ends early, by their way through the browser, and
watch.js cannot see an `import()`. On a busy machine a lazy route would pass for a finished page.
"""

import asyncio

from playwright.async_api import Page, Request

_PATIENCE_SECONDS = 3.0  # the end of a request is not always told, as when its frame has gone


class LoadingScripts:
    def __init__(self, page: Page) -> None:
        self._open: set[Request] = set()
        self._none_open = asyncio.Event()
        self._none_open.set()
        page.on("request", self._on_start)
        page.on("requestfinished", self._on_end)
        page.on("requestfailed", self._on_end)

    @property
    def have_arrived(self) -> bool:
        return not self._open

    async def wait(self) -> None:
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                await self._none_open.wait()
        except TimeoutError:
            self.forget()

    def forget(self) -> None:
        self._open.clear()
        self._none_open.set()

    def _on_start(self, request: Request) -> None:
        if request.resource_type == "script":
            self._open.add(request)
            self._none_open.clear()

    def _on_end(self, request: Request) -> None:
        self._open.discard(request)
        if not self._open:
            self._none_open.set()
