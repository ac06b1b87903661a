"""Opening the URL lists that users name: a path, a URL or standard input."""

import io
import logging
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from crawler.errors import UsageError
from crawler.settings.crawl import Network
from crawler.urls.identity import Cleaner, join, split_origin
from crawler.urls.site import Site, is_same_site
from sitemap_writer.errors import SitemapError
from sitemap_writer.reading import Listing, Row, walk

log = logging.getLogger(__name__)

STANDARD_INPUT = "-"
_SHOWN_SKIPS = 5


def is_url(source: str) -> bool:
    return re.match(r"(?i)https?://", source) is not None


class ListOpener:
    """Opens `source` and the files that it lists, contacting only hosts that the user named.

    The children of a local index are looked for beside it first.
    """

    def __init__(self, source: str, network: Network, site: Site | None = None) -> None:
        self._source = source
        self._network = network
        self._named = Cleaner()(join(source, source)) if is_url(source) else ""
        self._site = site

    def __call__(self, name: str) -> BinaryIO:
        if name == STANDARD_INPUT:
            return sys.stdin.buffer
        if not is_url(name):
            return _open_file(Path(name))
        if not self._named and self._source != STANDARD_INPUT:
            beside = Path(self._source).parent / name.rpartition("/")[2][:200]
            if beside.is_file():
                return _open_file(beside)
        return io.BytesIO(self._download(name))

    def _may_contact(self, url: str) -> bool:
        site = self._site
        if site and (site.copy or site.folder) and is_same_site(url, site.base):
            return site.owns(url)  # the public site is not the one being crawled
        return any(
            named and is_same_site(url, named) for named in (self._named, site and site.base)
        )

    def _download(self, name: str) -> bytes:
        from crawler.fetch.files import download_sitemap
        from crawler.fetch.worker import open_fetcher
        from crawler.runners import runtime

        url = Cleaner()(join(name, name))
        if not url or not self._may_contact(url):
            raise SitemapError(
                f"{name} was not read: it is neither at hand nor on a host that you named."
                " Give its address directly."
            )
        site = self._site or Site(split_origin(self._named)[0] + "/")
        if site.folder and not site.owns(url):
            site = Site(site.base)

        async def download() -> bytes:
            fetcher = open_fetcher(site, self._network)
            try:
                return await download_sitemap(fetcher, url, self._may_contact)
            finally:
                await fetcher.close()

        return runtime.run(download())


def _open_file(path: Path) -> BinaryIO:
    try:
        return path.open("rb")
    except OSError as error:
        raise SitemapError(f"Cannot read {path}: {error.strerror}. Check the path.") from None


def read_list(
    source: str,
    network: Network,
    site: Site | None = None,
    *,
    column: str | None = None,
    with_dates: bool = False,
) -> Iterator[Row]:
    """The pages in a list, and in any sitemaps that it indexes. Skipped rows are logged."""
    try:
        yield from walk(
            source,
            ListOpener(source, network, site),
            base=site.base if site else None,
            column=column,
            with_dates=with_dates,
            on_read=report_skips,
        )
    except SitemapError as error:
        raise UsageError(str(error)) from None


def report_skips(listing: Listing) -> None:
    for note in listing.notes:
        log.warning("%s", note)
    if count := listing.skipped_count:
        shown = [f"line {row.line} ({row.reason})" for row in listing.skipped[:_SHOWN_SKIPS]]
        more = f" and {count - len(shown):,} more" if count > len(shown) else ""
        rows = "row" if count == 1 else "rows"
        log.warning("%s: skipped %s %s: %s%s.", listing.name, count, rows, ", ".join(shown), more)
