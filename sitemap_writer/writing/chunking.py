"""Where one file ends and the next begins.

A stream is cut into runs: wherever a limit is reached, and wherever a published file began.
Neighbouring runs are then joined if they fit in one file. The old cuts keep a change from
shifting every later file, and the joining keeps files half full or more on average.
"""

from collections.abc import Iterator, Mapping
from io import BufferedRandom
from typing import NamedTuple

from sitemap_writer.errors import SitemapError
from sitemap_writer.limits import MAX_FILES_PER_INDEX
from sitemap_writer.writing.workspace import BLOCK_BYTES

_AFTER_EVERY_URL = "\x7f"


class Frame(NamedTuple):
    """What surrounds a file's records, and how much it may hold."""

    max_urls: int
    max_bytes: int
    head: bytes = b""
    # Takes the place of `head` in a file that has an extended record.
    extended_head: bytes = b""
    tail: bytes = b""

    def room(self, extended: bool) -> int:
        return self.max_bytes - len(self.extended_head if extended else self.head) - len(self.tail)


class Chunk:
    """A stretch of the spool. `number` is that of the published file whose place it takes."""

    __slots__ = ("extended", "lastmod", "number", "size", "start", "urls")

    def __init__(self, start: int, number: int | None) -> None:
        self.start = start
        self.number = number
        self.size = 0
        self.urls = 0
        self.lastmod = ""
        self.extended = False

    def absorb(self, following: "Chunk", frame: Frame) -> bool:
        """Take in the next chunk, if the two fit in one file."""
        urls, size = self.urls + following.urls, self.size + following.size
        extended = self.extended or following.extended
        if urls > frame.max_urls or size > frame.room(extended):
            return False
        if self.number is None or (following.number and following.urls > self.urls):
            self.number = following.number
        self.urls, self.size, self.extended = urls, size, extended
        self.lastmod = max(self.lastmod, following.lastmod)
        return True


class Chunker:
    """Spools the records of one series of files, and notes where to cut them."""

    def __init__(self, spool: BufferedRandom, frame: Frame, starts: Mapping[str, int]) -> None:
        """`starts` has the first URL and the number of each published file."""
        self._spool = spool
        self._frame = frame
        self._starts = dict(starts)
        self._ahead = [_AFTER_EVERY_URL, *sorted(starts, reverse=True)]
        self._run = Chunk(0, None)
        self._runs = [self._run]
        self._max_urls = frame.max_urls
        self._room = frame.room(extended=False)

    def add(self, loc: str, record: bytes, lastmod: str = "", extended: bool = False) -> None:
        # The second test matters where escaping has moved a URL out of its sorted place.
        if loc >= self._ahead[-1] or loc in self._starts:
            self._cut_at_published_start(loc)
        run = self._run
        size = run.size + len(record)
        room = self._frame.room(extended) if extended else self._room
        if size > room or run.urls == self._max_urls:
            run, size = self._cut(None), len(record)
            self._check_fits(loc, size, extended)
        if extended:
            run.extended, self._room = True, room
        if lastmod > run.lastmod:
            run.lastmod = lastmod
        run.size = size
        run.urls += 1
        self._spool.write(record)

    def forget_published_starts(self) -> None:
        """They mean nothing in a stream that is not sorted, so fill each file in turn."""
        self._starts, self._ahead = {}, [_AFTER_EVERY_URL]
        self._runs = self.chunks() or self._runs
        for run in self._runs:
            run.number = None
        self._run = self._runs[-1]
        self._room = self._frame.room(self._run.extended)

    def chunks(self) -> list[Chunk]:
        """The files that the records so far make."""
        joined: list[Chunk] = []
        for run in self._runs:
            if run.urls and not (joined and joined[-1].absorb(run, self._frame)):
                joined.append(run)
        return joined

    def content(self, chunk: Chunk) -> Iterator[bytes]:
        yield self._frame.extended_head if chunk.extended else self._frame.head
        self._spool.seek(chunk.start)
        for done in range(0, chunk.size, BLOCK_BYTES):
            yield self._spool.read(min(BLOCK_BYTES, chunk.size - done))
        yield self._frame.tail

    def _cut_at_published_start(self, loc: str) -> None:
        passed = loc
        while loc >= self._ahead[-1]:
            passed = self._ahead.pop()
        self._cut(self._starts[loc if loc in self._starts else passed])

    def _cut(self, number: int | None) -> Chunk:
        if self._run.urls:
            self._run = Chunk(self._run.start + self._run.size, number)
            self._runs.append(self._run)
            self._room = self._frame.room(extended=False)
        else:
            self._run.number = number or self._run.number
        return self._run

    def _check_fits(self, loc: str, size: int, extended: bool) -> None:
        if size > self._frame.room(extended):
            raise SitemapError(
                f"The entry for {loc[:200]} takes {size:,} bytes, which is too much for a file of "
                f"{self._frame.max_bytes:,}. Allow larger files, or leave that page out."
            )
        # Each old file adds one cut at most, so this many cannot be joined into one index.
        if len(self._runs) > 3 * MAX_FILES_PER_INDEX:
            raise SitemapError(
                f"The sitemap needs more than the {MAX_FILES_PER_INDEX:,} files that an index "
                "can hold. Allow more URLs in each file."
            )
