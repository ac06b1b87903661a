"""Finding the sitemaps that a user means, and checking them."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import BinaryIO

from msgspec import Struct

from crawler.errors import SitecombError, UsageError
from crawler.net.lists import ListOpener, is_url
from crawler.settings.all import Settings
from crawler.tools.check.shares import Live
from crawler.urls.identity import Cleaner, join, split_origin
from crawler.urls.site import Site, is_same_site, site_of
from sitemap_writer.checking import Checker, Finding, Rules
from sitemap_writer.engines import ENGINES
from sitemap_writer.errors import DeclinedError, SitemapError

log = logging.getLogger(__name__)


class SitemapCheck(Struct, kw_only=True):
    """The document that `check --json` prints: add keys, never change one."""

    source: str
    sitemaps: list[str]  # where the check started
    files: int = 0
    urls: int = 0
    errors: int = 0
    warnings: int = 0
    totals: dict[str, int] = {}  # by code, also of the findings that are not given
    findings: list[Finding] = []
    live: Live | None = None


def check_sitemaps(
    source: str,
    site: Site | None,
    settings: Settings,
    max_per_code: int | None,
    on_url: Callable[[str, str, int], None] | None = None,
) -> SitemapCheck:
    """`source` is a sitemap, or the address of a site or of its robots.txt."""
    result = _check(source, site, settings, max_per_code, on_url)
    # A feed may live at /feed/, so only the answer shows that an address is a site in a folder.
    if result.sitemaps == [source] and result.totals == {"not-a-sitemap": 1} and result.files == 1:
        folder = result.findings[0].file  # where any redirect ended
        if is_url(folder) and folder.endswith("/"):
            log.info("%s is no sitemap. Trying sitemap.xml in that folder.", folder)
            with suppress(UsageError):
                return _check(f"{folder}sitemap.xml", site, settings, max_per_code, on_url)
    return result


def _check(
    source: str,
    site: Site | None,
    settings: Settings,
    max_per_code: int | None,
    on_url: Callable[[str, str, int], None] | None,
) -> SitemapCheck:
    if not is_url(source) and Path(source).name == "robots.txt":
        raise UsageError(f"{source} is no sitemap. Check it with `sitecomb robots check`.")
    is_site = is_url(source) and split_origin(source)[1] in ("/", "/robots.txt")
    robots = cache(lambda: _named_in_robots(source, settings))
    starts = _discover(*robots()) if is_site else [source]
    # Each opener sends credentials to its own site alone.
    near = ListOpener(source, settings.network, None if is_url(source) else site)
    far = ListOpener(source, settings.network, site)

    def open_file(name: str) -> BinaryIO:
        is_far = is_url(source) and is_url(name) and not is_same_site(f"{name}/", source)
        return far(name) if is_far else near(name)

    def in_robots(name: str) -> bool:
        """Asked only of a sitemap that lists pages outside its folder."""
        with suppress(SitecombError):
            return is_url(source) and name in _addresses(*robots())
        return False

    checker = Checker(
        open_file,
        site=site.base if site else None,
        rules=_rules(settings),
        max_per_code=max_per_code,
        on_url=on_url,
        landing=near.landing,
        in_robots=in_robots,
    )
    result = SitemapCheck(source=source, sitemaps=starts)
    try:
        result.findings = list(checker.check(*starts))
    except SitemapError as error:
        if not is_site or isinstance(error, DeclinedError):
            raise UsageError(str(error)) from None
        result.findings = [Finding("error", "missing-sitemap", starts[0], None, str(error))]
        result.errors, result.totals = 1, {"missing-sitemap": 1}
        return result
    if not checker.files and not checker.errors:
        raise UsageError(result.findings[0].message)
    result.files, result.urls, result.totals = checker.files, checker.urls, dict(checker.totals)
    result.errors, result.warnings = checker.errors, checker.warnings
    return result


def _rules(settings: Settings) -> Rules:
    engines = [ENGINES[name] for name in settings.scope.engine]
    return Rules(
        max_urls=min(engine.max_urls for engine in engines),
        max_bytes=min(settings.output.max_bytes, *(engine.max_bytes for engine in engines)),
        formats=frozenset.intersection(*(engine.formats for engine in engines)),
    )


def _named_in_robots(address: str, settings: Settings) -> tuple[str, tuple[str, ...]]:
    """The site, after any redirect, and the values of its Sitemap lines."""
    from crawler import runtime
    from crawler.robots.file import parse_robots
    from crawler.tools.requests import fetch_robots, served_site

    served = runtime.run(fetch_robots(site_of(address), settings))
    return served_site(site_of(address), served).base, parse_robots(served.rules()).sitemaps


def _addresses(base: str, named: tuple[str, ...]) -> list[str]:
    clean = Cleaner()
    return list(dict.fromkeys(filter(None, (clean(join(base, value)) for value in named))))


def _discover(base: str, named: tuple[str, ...]) -> list[str]:
    if relative := next((value for value in named if not is_url(value)), None):
        log.warning("robots.txt names %s, but engines need a sitemap's full address.", relative)
    if urls := _addresses(base, named):
        return urls
    log.info("robots.txt names no sitemap. Trying /sitemap.xml.")
    return [f"{base}sitemap.xml"]
