"""Choosing where a site's pages come from."""

from crawler.net.fetcher import Fetcher
from crawler.net.http import HttpFetcher
from crawler.settings.crawl import Network
from crawler.urls.site import Site


def open_fetcher(site: Site, network: Network) -> Fetcher:
    if site.folder:
        from crawler.net.folder import FolderFetcher

        return FolderFetcher(site.base, site.folder, network.max_page_bytes)
    return HttpFetcher(site, network)
