"""Whether this machine can render, and with which browser."""

import os
import shutil
from importlib.util import find_spec

from crawler.errors import MissingExtraError, UsageError
from crawler.page.content.main import check_selector
from crawler.settings.render import Render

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


def check_rendering(render: Render) -> None:
    """Raises UsageError if rendering is asked for and cannot work here."""
    if not render.is_on:
        return
    if find_spec("playwright") is None:
        raise MissingExtraError("Rendering", "render")
    find_browser(render)
    if problem := check_selector(render.render_wait_for):
        raise UsageError(f"--render-wait-for: {problem}.")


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
