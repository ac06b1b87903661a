"""Settings for running pages in a browser."""

import re
from dataclasses import dataclass
from pathlib import Path

from crawler.settings import kinds
from crawler.settings.declare import setting
from crawler.settings.kinds import DURATION, SWITCH, ValueKind, many


def _host(raw: object) -> str:
    """Also takes a host as people paste it: with a scheme, a last slash or `*.` in front."""
    given = kinds.text("HOST").convert(raw).lower()
    match = re.fullmatch(r"(?:https?://)?(?:\*?\.)?(\*|[\w-]+(?:\.[\w-]+)*)/?", given)
    if not match:
        raise ValueError("expected a hostname with no port or path, such as cdn.example.com")
    return match[1].encode("idna").decode()


def _host_or_path(raw: object) -> str:
    given: str = kinds.text("PATH").convert(raw)
    return given if given.startswith("/") else _host(given)


@dataclass(frozen=True)
class Render:
    """JavaScript sites"""

    render: bool = setting(False, SWITCH, "Run every page in Chromium.")
    render_auto: bool = setting(
        False, SWITCH, "Run only the pages that look empty without their scripts."
    )
    render_browser: Path | None = setting(
        None,
        kinds.path("FILE"),
        "The Chromium, Chrome or Edge program to use. By default, the one that is installed.",
        '"/usr/bin/chromium"',
    )
    render_timeout: float = setting(20.0, DURATION, "The longest that a page may take to settle.")
    render_wait_for: str = setting(
        "", kinds.text("CSS"), "Read a page only once it has such an element.", '"main h1"'
    )
    render_tabs: int = setting(
        4, kinds.whole(1, 64), "The most pages that one process renders at once."
    )
    render_block: tuple[str, ...] = setting(
        (),
        many(ValueKind("HOST|/PATH", _host_or_path), commas=True),
        "Let pages load nothing from this host and its subdomains (* is every other host), or"
        " from this path on the site.",
        '["chat.example.net", "/api/track"]',
    )
    render_allow: tuple[str, ...] = setting(
        (),
        many(ValueKind("HOST", _host), commas=True),
        "Let pages load from this host, though it is blocked or an analytics host.",
        '["www.googletagmanager.com"]',
    )

    @property
    def is_on(self) -> bool:
        return self.render or self.render_auto
