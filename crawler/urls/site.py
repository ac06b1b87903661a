"""The site being crawled: its public address, and where its pages really come from.

Everything above the fetcher speaks in public addresses, also when a copy is crawled.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from crawler.urls.identity import bare_host, split_origin


@dataclass(frozen=True)
class Site:
    base: str  # ends in a slash; has a path only when --public-url gave it one
    copy: str | None = None  # the address that stands in for `base`
    folder: Path | None = None  # the folder that stands in for `base`

    @property
    def origin(self) -> str:
        return split_origin(self.base)[0]

    def owns(self, url: str) -> bool:
        return url.startswith(self.base)

    def to_source(self, url: str) -> str:
        """The address to request for a public one."""
        if self.copy and url.startswith(self.base):
            return self.copy + url[len(self.base) :]
        return url

    def to_public(self, url: str) -> str:
        """The public address for one that names the copy."""
        if self.copy and url.startswith(self.copy):
            return self.base + url[len(self.copy) :]
        return url

    def twin(self, url: str) -> str | None:
        """For a link to our hostname under the other scheme, the same link in ours."""
        ours = f"{self.base.partition(':')[0]}:{url.partition(':')[2]}"
        return ours if ours != url and self.owns(ours) else None


def site_of(url: str) -> Site:
    """The whole site at this URL's origin."""
    return Site(f"{split_origin(url)[0]}/")


def is_same_site(first: str, second: str) -> bool:
    """Whether two URLs differ in origin by no more than their scheme and `www.`."""
    if first.partition(":")[0] == second.partition(":")[0]:
        return bare_host(first) == bare_host(second)
    # Another scheme needs another port.
    return re.sub(r":\d+$", "", bare_host(first)) == re.sub(r":\d+$", "", bare_host(second))
