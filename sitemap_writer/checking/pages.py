"""Rules that compare a page's URL with the others: duplicates, and other sites."""

from collections import Counter
from collections.abc import Callable

from sitemap_writer.checking.digests import DigestSet
from sitemap_writer.checking.findings import FindingLog
from sitemap_writer.checking.values import identity, origin_of
from sitemap_writer.reading.rows import quote

OnUrl = Callable[[str, str, int], None]
_VOTERS = 100


class SeenPages:
    """Every page met so far, kept as a digest. Reports repeats, and pages of another site."""

    def __init__(self, log: FindingLog, on_url: OnUrl | None) -> None:
        self.distinct = DigestSet()
        self._by_group = DigestSet()
        self._log = log
        self._on_url = on_url
        self._site: tuple[str, str] | None = None
        self._undecided: list[tuple[str, str, int]] = []

    def expect(self, site_url: str | None) -> None:
        """Sets the site for the pages to come. With None, the first of them vote on it."""
        self.choose_site()
        self._site = origin_of(site_url) if site_url else None

    def add(self, url: str, file: str, line: int, group: str) -> None:
        """A page may stand once in each group: a feed or a news file repeats the sitemap."""
        key = identity(url)
        if not self._by_group.add(f"{group} {key}"):
            self._log.add(file, line, "duplicate-url", f"{quote(url)} is listed more than once.")
        if self.distinct.add(key) and self._on_url:
            self._on_url(url, file, line)
        if self._site:
            self._compare(url, file, line, self._site)
        else:
            self._undecided.append((url, file, line))
            if len(self._undecided) == _VOTERS:
                self.choose_site()

    def choose_site(self) -> None:
        """Takes the commonest origin as the site, so that a stray first URL gets the blame."""
        if self._undecided:
            votes = Counter(origin_of(url) for url, _, _ in self._undecided)
            self._site = votes.most_common(1)[0][0]
            for url, file, line in self._undecided:
                self._compare(url, file, line, self._site)
            self._undecided.clear()

    def _compare(self, url: str, file: str, line: int, site: tuple[str, str]) -> None:
        scheme, host = origin_of(url)
        if host != site[1]:
            self._log.add(file, line, "other-host", f"{quote(url)} is not on {site[1]}.")
        elif scheme != site[0]:
            self._log.add(file, line, "other-scheme", f"{quote(url)} should use {site[0]}.")
