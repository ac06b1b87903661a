"""The way through sitemap indexes, with no I/O, so that readers of any kind can take it."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from sitemap_writer.errors import SitemapError
from sitemap_writer.limits import MAX_FILES_PER_INDEX

MAX_NESTING = 5


class Mention(NamedTuple):
    """A sitemap, and the place that names it."""

    url: str
    listed_in: str | None = None  # None for a start
    line: int = 0
    depth: int = 0


class IndexWalk:
    """Hands out the sitemaps to read. While reading an index, `add` each one that it lists.

    An index's files come right after it, in its order. No file comes twice, so a cycle ends,
    and neither the nesting nor the number of files passes its limit.
    """

    def __init__(self, starts: Iterable[str]) -> None:
        self._listed = [Mention(start) for start in starts]
        self._known = {start.url for start in self._listed}
        self._current = Mention("")

    def __iter__(self) -> Iterator[Mention]:
        read = set()
        for mention in self.mentions():
            if mention.url not in read:
                read.add(mention.url)
                yield mention

    def mentions(self, after: Callable[[Mention], None] | None = None) -> Iterator[Mention]:
        """With the repeats, for a caller that reports them. `after` follows all below each."""
        for mention in self._listed:
            self._current, self._listed = mention, []
            yield mention
            yield from self.mentions(after)
            if after:
                after(mention)

    def add(self, url: str, line: int = 0) -> None:
        """Raises SitemapError past a limit."""
        index, depth = self._current.url, self._current.depth
        if url in self._known:
            if len(self._listed) >= MAX_FILES_PER_INDEX or depth >= MAX_NESTING:
                return
        elif depth >= MAX_NESTING:
            raise SitemapError(
                f"{index}: indexes are nested over {MAX_NESTING} deep. "
                "List the sitemaps in one index."
            )
        elif len(self._known) > MAX_FILES_PER_INDEX:
            raise SitemapError(
                f"{index} leads to over {MAX_FILES_PER_INDEX:,} sitemaps. Read them in parts."
            )
        self._known.add(url)
        self._listed.append(Mention(url, index, line, depth + 1))
