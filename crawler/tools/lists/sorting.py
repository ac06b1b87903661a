"""Sorting entries and merging those of one URL, with only a part of them in memory."""

import heapq
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import fields
from datetime import date, datetime
from itertools import groupby
from typing import IO, Any

import msgspec

from crawler.urls.identity import identity
from sitemap_writer.entries import Alternate, Entry, News, Video
from sitemap_writer.formats.markup import as_utc

_RUN_BYTES = 8 * 2**20
_FIELDS = [member.name for member in fields(Entry)]


class SortedEntries(ExitStack):
    """Add every entry, then iterate once, inside the `with` block."""

    def __init__(self, run_bytes: int = _RUN_BYTES) -> None:
        super().__init__()
        self.added = 0
        self.distinct = 0  # known after iterating
        self._run_bytes = run_bytes
        self._runs: list[IO[bytes]] = []
        self._lines: list[bytes] = []
        self._held = 0

    def add(self, entry: Entry) -> None:
        values = msgspec.json.encode([getattr(entry, name) for name in _FIELDS])
        # A clean URL holds no space, and the number keeps repeats in the order of the list.
        line = b"%b %09x %b\n" % (identity(entry.url).encode(), self.added, values)
        self.added += 1
        self._lines.append(line)
        self._held += len(line)
        if self._held >= self._run_bytes:
            run = self.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            run.writelines(sorted(self._lines))
            run.seek(0)
            self._runs.append(run)
            self._lines, self._held = [], 0

    def __iter__(self) -> Iterator[Entry]:
        lines = (line.split(b" ", 2) for line in heapq.merge(sorted(self._lines), *self._runs))
        for _, repeats in groupby(lines, key=lambda parts: parts[0]):
            entry = _unpack(next(repeats)[2])
            for parts in repeats:  # noqa: B031
                _merge(entry, _unpack(parts[2]))
            self.distinct += 1
            yield entry


def _merge(entry: Entry, repeat: Entry) -> None:
    """The latest date counts. Of anything else, the first that is given."""
    if entry.lastmod and repeat.lastmod:
        entry.lastmod = max(entry.lastmod, repeat.lastmod, key=as_utc)
    for name in _FIELDS:
        if getattr(entry, name) in (None, ()):
            setattr(entry, name, getattr(repeat, name))


def _unpack(packed: bytes) -> Entry:
    raw: Any = Entry(*msgspec.json.decode(packed))
    entry: Entry = raw
    entry.lastmod = _date(raw.lastmod)
    entry.alternates = tuple([Alternate(**each) for each in raw.alternates])
    entry.images = tuple(raw.images)
    entry.videos = tuple([Video(**_dated(each)) for each in raw.videos])
    entry.news = raw.news and News(**_dated(raw.news))
    return entry


def _dated(values: dict[str, Any]) -> dict[str, Any]:
    return values | {"published": _date(values["published"])}


def _date(text: str | None) -> datetime | date | None:
    if text is None:
        return None
    return datetime.fromisoformat(text) if "T" in text else date.fromisoformat(text)
