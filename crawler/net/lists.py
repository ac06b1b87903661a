"""Opening the URL lists that users name: a path, a URL or standard input."""

import io
import logging
import os
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO
from urllib.parse import unquote

from crawler.errors import UsageError
from crawler.net.logins import login_for
from crawler.settings.address import web_address
from crawler.settings.all import Settings
from crawler.settings.crawl import Network
from crawler.urls.identity import Cleaner, join, split_origin
from crawler.urls.site import Site, is_same_site, site_of
from sitemap_writer.errors import DeclinedError, SitemapError
from sitemap_writer.hosts import starts_with_host

if TYPE_CHECKING:
    from sitemap_writer.reading import Listing, Row, Skipped

log = logging.getLogger(__name__)

STANDARD_INPUT = "-"
_SHOWN_SKIPS = 5
_STATE_FILE = re.compile(r"(?i)[^/]+\.(db|sqlite|state)")  # mistyped, it is still no host
_FILE_ENDING = re.compile(r"(?i)\.(txt|csv|tsv|xlsx?|ods|xml|rss|atom|gz|zip|html?|json|bak|new)$")


def is_url(source: str) -> bool:
    return re.match(r"(?i)https?://", source) is not None


def names_file(text: str) -> bool:
    """Whether the text ends as the name of a list does."""
    return _FILE_ENDING.search(text) is not None


def locate(source: str, inside: str | None = None) -> str:
    """A source as `ListOpener` takes it: `example.com/a.xml` gets its scheme, a path stays one.

    A folder stands for the file named `inside` in it.
    """
    if not source.strip():
        raise UsageError("An argument is empty. Give a file or an address.")
    if is_url(source):
        return web_address(source, "The address")
    is_host = starts_with_host(source) and not _STATE_FILE.fullmatch(source)
    if os.path.isdir(source):  # noqa: PTH112 (Path raises for a name that is too long)
        # A folder named after the site, such as a mirror of it, does not hide the site.
        if not is_host or "/" in source:
            return str(Path(source, inside)) if inside else source
    elif not is_host or os.path.exists(source):  # noqa: PTH110
        return source
    return web_address(source, "The address")


class ListOpener:
    """Opens `source` and the files that it lists, contacting only hosts that the user named.

    The children of a local index are looked for beside it first.
    """

    def __init__(self, source: str, network: Network, site: Site | None = None) -> None:
        self._source = source
        self._network = network
        self._named = Cleaner()(join(source, source)) if is_url(source) else ""
        self._site = site
        self._landings: dict[str, str] = {}
        self._folders_at_hand: set[str] = set()

    def __call__(self, name: str) -> BinaryIO:
        if name == STANDARD_INPUT:
            return sys.stdin.buffer
        if not is_url(name):
            return _open_file(Path(name))
        if not self._named and self._source != STANDARD_INPUT:
            if beside := self._beside(name):
                return _open_file(beside)
            is_own = not self._folders_at_hand or name.rpartition("/")[0] in self._folders_at_hand
            if is_own and not self._site:
                raise SitemapError(
                    f"{name} is not beside {self._source}. Put it there, or give the index's"
                    " address instead."
                )
        return io.BytesIO(self._download(name))

    def landing(self, name: str) -> str:
        """Where the redirects ended for a file that has been opened."""
        return self._landings.get(name, name)

    def _beside(self, url: str) -> Path | None:
        """The file under the index's folder that shares the most of the URL's path."""
        index = Path(self._source)
        steps = [unquote(step)[:200] for step in url.split("/")[3:]][-10:]
        if any(step == ".." or re.search(r"[/\\:\0]", step) for step in steps):
            return None
        for first in range(len(steps)):
            path = index.parent.joinpath(*steps[first:])
            if path != index and os.path.isfile(path):  # noqa: PTH113
                self._folders_at_hand.add(url.rpartition("/")[0])
                return path
        return None

    def _may_contact(self, url: str) -> bool:
        site = self._site
        if site and (site.copy or site.folder) and is_same_site(url, site.base):
            return site.owns(url)  # the public site is not the one being crawled
        return any(
            named and is_same_site(url, named) for named in (self._named, site and site.base)
        )

    def _download(self, name: str) -> bytes:
        from crawler import runtime
        from crawler.net.files import download_sitemap
        from crawler.net.sources import open_fetcher

        url = Cleaner()(join(name, name))
        if not url or not self._may_contact(url):
            raise DeclinedError(
                f"{name} was not read: it is neither at hand nor on a host that you named."
                " Give its address directly."
            )
        site = self._site or Site(split_origin(self._named)[0] + "/")
        if site.folder and not site.owns(url):
            site = Site(site.base)
        network = self._network
        if login := login_for(network, url):
            site, network = site_of(url), login.network

        def follows(target: str) -> bool:
            if may := self._may_contact(target):
                self._landings[name] = target
            return may

        async def download() -> bytes:
            fetcher = open_fetcher(site, network)
            try:
                return await download_sitemap(fetcher, url, follows)
            finally:
                await fetcher.close()

        return runtime.run(download())


def _open_file(path: Path) -> BinaryIO:
    try:
        return path.open("rb")
    except OSError as error:
        raise SitemapError(f"Cannot read {path}: {error.strerror}. Check the path.") from None


def read_list(
    source: str, settings: Settings, site: Site | None = None, *, base: str | None = None
) -> Iterator["Row"]:
    """The pages in a list, and in any sitemaps that it indexes. Skipped rows are logged.

    With no site, paths are resolved against `base`, which is never contacted.
    """
    from sitemap_writer.reading import walk

    try:
        yield from walk(
            source,
            ListOpener(source, settings.network, site),
            base=site.base if site else base,
            column=settings.start.column,
            encoding=settings.start.encoding,
            on_read=report_skips,
        )
    except SitemapError as error:
        raise UsageError(str(error)) from None


def report_skips(listing: "Listing") -> None:
    for note in listing.notes:
        log.warning("%s", note)
    report_skipped(listing.name, listing.skipped, listing.skipped_count)


def report_skipped(name: str, first: Sequence["Skipped"], count: int) -> None:
    if count:
        shown = [f"line {row.line} ({row.reason})" for row in first[:_SHOWN_SKIPS]]
        more = f" and {count - len(shown):,} more" if count > len(shown) else ""
        rows = "row" if count == 1 else "rows"
        log.warning("%s: skipped %s %s: %s%s.", name, count, rows, ", ".join(shown), more)
