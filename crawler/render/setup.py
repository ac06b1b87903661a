"""Whether this machine can render, and with which browser."""

import os
import shutil
from dataclasses import dataclass
from importlib.util import find_spec

from crawler.engine.workers.guard import GuardedParser
from crawler.engine.workers.worker import Renderer, WorkerConfig
from crawler.errors import MissingExtraError, UsageError
from crawler.net.fetcher import Fetcher
from crawler.net.sources import open_fetcher
from crawler.page.content.nodes import check_selector
from crawler.render.relay import RelayFetcher
from crawler.settings.crawl import Network
from crawler.settings.render import Render
from crawler.urls.site import Site

_PROGRAMS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    r"%ProgramFiles%\Google\Chrome\Application\chrome.exe",
    r"%LocalAppData%\Google\Chrome\Application\chrome.exe",
    r"%ProgramFiles(x86)%\Microsoft\Edge\Application\msedge.exe",
)


@dataclass(frozen=True)
class ChromiumRendering:
    """What the engine is handed under --render. Playwright is imported only by a worker."""

    settings: Render

    def check(self) -> None:
        if find_spec("playwright") is None:
            raise MissingExtraError("Rendering", "render")
        find_browser(self.settings)
        if problem := check_selector(self.settings.render_wait_for):
            raise UsageError(f"--render-wait-for: {problem}.")

    def open_fetcher(self, site: Site, network: Network) -> Fetcher:
        return open_fetcher(site, network) if site.folder else RelayFetcher(site, network)

    def open_renderer(
        self, config: WorkerConfig, fetcher: Fetcher, parser: GuardedParser
    ) -> Renderer:
        from crawler.render.renderer import ChromiumRenderer

        return ChromiumRenderer(config, self.settings, fetcher, parser)


def find_browser(render: Render) -> str:
    if given := render.render_browser:
        if found := shutil.which(given.absolute()) or shutil.which(given):
            return found
        raise UsageError(
            f"--render-browser: {given} is not a program. Give the path of Chromium, Chrome or"
            " Edge, such as /usr/bin/chromium."
        )
    for program in _PROGRAMS:
        if found := shutil.which(os.path.expandvars(program)):
            return found
    raise UsageError(
        "Rendering needs Chromium, Chrome or Edge, and none was found. Install one (on Debian:"
        " apt install chromium), or give its path with --render-browser."
    )
