"""Which hosts a check may contact, and which staging servers stand in for them."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from yarl import URL

from crawler.urls.identity import split_origin
from crawler.urls.site import is_same_site


class Staging(NamedTuple):
    base: str  # ends in a slash
    site: str | None = None  # what it stands in for; None for every host of the list


class Addresses:
    """Everything else speaks in public addresses. A *source* is where one is requested."""

    def __init__(self, origins: Iterable[str], stagings: Iterable[Staging] = ()) -> None:
        self._stagings = sorted(stagings, key=lambda each: each.site is None)
        self._sites: defaultdict[str, list[str]] = defaultdict(list)
        for site in (*(f"{x}/" for x in origins), *(x.site for x in self._stagings if x.site)):
            self._sites[_hostname(site)].append(site)

    def is_named(self, url: str) -> bool:
        """Also under the other scheme, and with or without `www.`."""
        return any(is_same_site(url, site) for site in self._sites.get(_hostname(url), ()))

    def is_staged(self, url: str) -> bool:
        return any(is_same_site(url, each.base) for each in self._stagings)

    def source(self, url: str) -> str:
        """Empty for an address that must not be contacted."""
        if self.is_staged(url):
            return url
        if not self.is_named(url):
            return ""
        staging = self._staging_for(url)
        return staging.base + split_origin(url)[1][1:] if staging else url

    def public(self, url: str, *near: str | None) -> str:
        """A staging server's address stands for the first of the sites `near` that it serves."""
        for other in filter(None, near if self._stagings else ()):
            staging = self._staging_for(other)
            if staging and url.startswith(staging.base) and not self.is_staged(other):
                return f"{split_origin(other)[0]}/{url.removeprefix(staging.base)}"
        for base, site in self._stagings:
            if site and url.startswith(base):
                return site + url.removeprefix(base)
        return url

    def _staging_for(self, url: str) -> Staging | None:
        return next((x for x in self._stagings if not x.site or is_same_site(url, x.site)), None)


def _hostname(url: str) -> str:
    return (URL(split_origin(url)[0], encoded=True).raw_host or "").removeprefix("www.")
