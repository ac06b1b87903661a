"""A Chromium that runs only while it is needed, and its pool of tabs.

Chromium hangs on a pipe from Playwright's driver, and the driver on a pipe from this process, so
both end when this process does, however it ends.
"""

import asyncio
import contextlib
import os
import time
from collections.abc import AsyncIterator
from importlib.resources import files

from playwright import async_api as playwright

from crawler.errors import UsageError
from crawler.render.setup import find_browser
from crawler.render.tab import Tab
from crawler.settings.render import Render

_UNWANTED_FEATURES = (
    # The address bar and toolbar are web pages too, which a headless window still runs.
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup",
    "PreloadTopChromeWebUI,InitialWebUI,WebUIReloadButton",
    # A tab keeps its frame and its process from page to page.
    "RenderDocument,BackForwardCache,SpareRendererForSitePerProcess",
    # Chromium heeds only the last list, so this one repeats what matters of Playwright's.
    "HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,PaintHolding,ThirdPartyStoragePartitioning",
    "AvoidUnnecessaryBeforeUnloadCheckSync,AvoidCorsURLLoaderRestartOnRedirect",
    "DestroyProfileOnBrowserClose,MediaRouter,LensOverlay,OptimizationHints,AimEnabled",
    "PreconnectToSearch,NetworkTimeServiceQuerying,msForceBrowserSignIn",
)
_FLAGS = (
    f"--disable-features={','.join(_UNWANTED_FEATURES)}",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    # Whatever is not caught and relayed, such as a WebSocket, finds no host and no address.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--allow-running-insecure-content",  # an http copy may stand in for an https site
    "--blink-settings=imagesEnabled=false",
)
_PAGES_PER_TAB = 200  # a tab's memory only grows
_CLOSING_SECONDS = 5.0
_OPENING_SECONDS = 60.0
_IDLE_SECONDS = 30.0


class Browser:
    """Lends at most --render-tabs tabs at once, each clean, and replaces what has died."""

    def __init__(self, render: Render, user_agent: str) -> None:
        self._render = render
        self._user_agent = user_agent
        self._room = asyncio.Semaphore(render.render_tabs)
        self._starting = asyncio.Lock()
        self._driver: playwright.Playwright | None = None
        self._chromium: playwright.Browser | None = None
        self._idle: list[tuple[Tab, int]] = []
        self._tabs_in_use = 0
        self._last_used = 0.0
        self._idle_watch: asyncio.Task[None] | None = None

    async def start(self) -> playwright.Browser:
        """Also replaces a browser that has died."""
        async with self._starting:
            self._idle_watch = self._idle_watch or asyncio.create_task(self._stop_when_idle())
            self._last_used = time.monotonic()
            if self._chromium and self._chromium.is_connected():
                return self._chromium
            await self._stop()
            program = find_browser(self._render)
            self._driver = await playwright.async_playwright().start()
            try:
                self._chromium = await self._driver.chromium.launch(
                    executable_path=program,
                    args=_FLAGS,
                    chromium_sandbox=not (hasattr(os, "geteuid") and os.geteuid() == 0),
                    handle_sigint=False,
                    timeout=1000 * _OPENING_SECONDS,
                )
            except playwright.Error as error:
                raise UsageError(_why_not_started(program, error.message)) from None
            self._last_used = time.monotonic()
            return self._chromium

    @contextlib.asynccontextmanager
    async def tab(self, origin: str) -> AsyncIterator[Tab]:
        """What a page stores for `origin` is cleared afterwards."""
        async with self._room, self._in_use() as chromium:
            tab, uses = self._idle.pop() if self._idle else (await self._open_tab(chromium), 0)
            is_reusable = False
            try:
                yield tab
                with contextlib.suppress(playwright.Error, TimeoutError):
                    await tab.clear(origin)
                    is_reusable = uses < _PAGES_PER_TAB and chromium is self._chromium
            finally:
                if is_reusable:
                    self._idle.append((tab, uses + 1))
                else:
                    async with _tidying():
                        await tab.page.context.close()

    async def close(self) -> None:
        """The next tab would start it again."""
        async with self._starting:
            if idle_watch := self._idle_watch:
                self._idle_watch = None
                idle_watch.cancel()
            await self._stop()

    @contextlib.asynccontextmanager
    async def _in_use(self) -> AsyncIterator[playwright.Browser]:
        self._tabs_in_use += 1
        try:
            yield await self.start()
        finally:
            self._tabs_in_use -= 1
            self._last_used = time.monotonic()

    async def _stop_when_idle(self) -> None:
        """A browser with nothing to do still holds hundreds of megabytes."""
        while True:
            await asyncio.sleep(1)
            async with self._starting:
                if not self._tabs_in_use and time.monotonic() - self._last_used > _IDLE_SECONDS:
                    await self._stop()

    async def _stop(self) -> None:
        driver, self._driver, self._chromium = self._driver, None, None
        self._idle.clear()
        if driver:
            async with _tidying():
                await driver.stop()  # which closes its browser

    async def _open_tab(self, chromium: playwright.Browser) -> Tab:
        try:
            async with asyncio.timeout(_OPENING_SECONDS):
                context = await chromium.new_context(
                    user_agent=self._user_agent,
                    viewport={"width": 1280, "height": 2400},  # tall, for what loads when in view
                    accept_downloads=False,
                    service_workers="block",
                    reduced_motion="reduce",
                )
                context.set_default_timeout(0)
                watch = files(__package__).joinpath("watch.js").read_text("utf-8")
                await context.add_init_script(watch)
                page = await context.new_page()
                page.on("popup", _close_popup)
                devtools = await context.new_cdp_session(page)
                frames = await devtools.send("Page.getFrameTree")
                tab = Tab(page, devtools, frames["frameTree"]["frame"]["id"])
                await devtools.send("Fetch.enable")
                return tab
        except Exception:
            if chromium is self._chromium:
                self._chromium = None  # one that cannot open a tab is as good as dead
            raise


async def _close_popup(popup: playwright.Page) -> None:
    async with _tidying():
        await popup.close()


@contextlib.asynccontextmanager
async def _tidying() -> AsyncIterator[None]:
    """What is being closed may be dead or hung already; a dead driver raises a bare Exception."""
    with contextlib.suppress(Exception):
        async with asyncio.timeout(_CLOSING_SECONDS):
            yield


def _why_not_started(program: str, log: str) -> str:
    if "sandboxing failed" in log or "No usable sandbox" in log:
        return (
            f"{program} cannot set up its sandbox. Allow unprivileged user namespaces, or install"
            " the browser's sandbox helper (on Debian: apt install chromium-sandbox)."
        )
    return (
        f"{program} did not start as a browser. Check that it runs, or give the path of Chromium,"
        " Chrome or Edge with --render-browser."
    )
