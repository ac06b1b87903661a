"""What an earlier run, or another tool, left in the output folder.

Only the start of each file and the index are read. A damaged file counts as holding nothing.
"""

import re
import zlib
from pathlib import Path
from typing import NamedTuple

from sitemap_writer.escaping import escape_url
from sitemap_writer.formats.index import TEXT_FILES_NOTE
from sitemap_writer.formats.markup import MARKER
from sitemap_writer.layout import Layout
from sitemap_writer.limits import MAX_BYTES_PER_FILE
from sitemap_writer.names import (
    extension_of,
    is_chunk_name,
    is_own_name,
    news_series,
    root_name,
)

__all__ = ["is_ours", "is_own_name", "published_files"]

_MARKER_WITHIN = 1_024
# Room for a header and the longest URL, even one made of ampersands.
_HEAD_BYTES = 16_384
_LOC = r"<(?:\w+:)?loc>\s*(?:<!\[CDATA\[)?([^<\s]*?)(?:\]\]>)?\s*</"


class PublishedIndex(NamedTuple):
    """What the index in the output folder says, whoever wrote it."""

    ours: bool
    # The files that it lists and that lie in the folder, as relative paths.
    listed: tuple[str, ...]
    # The text files that were written with it, which cannot carry a marker of their own.
    text_files: tuple[str, ...]


def is_ours(head: bytes) -> bool:
    """Did this library write the file that, once decompressed, starts with these bytes?"""
    return MARKER.encode() in head[:_MARKER_WITHIN]


def published_files(folder: Path, layout: Layout) -> list[Path]:
    """The existing files that hold the page URLs which a run with this layout would replace."""
    if "xml" in layout.formats:
        return _under_root(folder, layout) or _text_files(folder, layout)
    if "txt" in layout.formats:
        return _text_files(folder, layout) or _under_root(folder, layout)
    return []


def read_head(path: Path, size: int = _HEAD_BYTES) -> bytes:
    """The decompressed start of a file. Empty if it is missing or unreadable."""
    try:
        with path.open("rb") as file:
            return unpacked_head(file.read(size), size)
    except OSError:
        return b""


def unpacked_head(data: bytes, size: int = _MARKER_WITHIN) -> bytes:
    """The start of a file's content, even if only the start of the file is given."""
    try:
        return zlib.decompressobj(31).decompress(data, size) if data[:2] == b"\x1f\x8b" else data
    except zlib.error:
        return b""


def first_url(path: Path) -> str | None:
    """The first page of a file that we wrote."""
    head = read_head(path).decode("utf-8", "replace")
    if extension_of(path.name) == "txt":
        return head.partition("\n")[0] or None
    found = re.search(_LOC, head)
    return _unescape(found[1]) if found else None


def read_index(path: Path, layout: Layout) -> PublishedIndex | None:
    """The index at `path`, or None if there is none."""
    head = read_head(path)
    if not re.search(rb"<(?:\w+:)?sitemapindex\b", head):
        return None
    text = read_head(path, MAX_BYTES_PER_FILE).decode("utf-8", "replace")
    found = (_local_name(_unescape(url), path.parent, layout) for url in re.findall(_LOC, text))
    ours = is_ours(head)
    note = re.search(f"<!-- {TEXT_FILES_NOTE} ([^/\\\\>]*) -->", text) if ours else None
    return PublishedIndex(
        ours,
        listed=tuple(dict.fromkeys(name for name in found if name)),
        text_files=tuple(note[1].split()) if note else (),
    )


def _under_root(folder: Path, layout: Layout) -> list[Path]:
    for root in _existing(folder, [root_name(layout), f"{root_name(layout)}.gz"]):
        index = read_index(root, layout)
        if index is None:
            return [root]
        joined = {escape_url(url) for url in layout.extra_sitemaps}
        names = [name for name in index.listed if layout.url_of(name) not in joined]
        if index.ours:
            names = [name for name in names if is_chunk_name(name, layout)]
        if layout.news:
            names = [name for name in names if not news_series(layout).number(name)]
        return _existing(folder, [name for name in names if name != root.name])
    return []


def _text_files(folder: Path, layout: Layout) -> list[Path]:
    index = read_index(folder / root_name(layout), layout)
    if index and index.text_files:
        return _existing(folder, list(index.text_files))
    names = [f"{layout.name}.txt", f"{layout.name}.txt.gz"]
    return _existing(folder, names[::-1] if layout.gzip else names)[:1]


def _existing(folder: Path, names: list[str]) -> list[Path]:
    return [folder / name for name in names if read_head(folder / name, 1_024)]


def _local_name(url: str, folder: Path, layout: Layout) -> str | None:
    """Where in the folder a listed sitemap lies. The folder's address may since have changed."""
    base = layout.url_of("")
    name = url.removeprefix(base) if url.startswith(base) else url.rpartition("/")[2]
    steps = name.split("/")
    if not all(re.fullmatch(r"[\w\-][\w\-.]*", step) for step in steps):
        return None
    is_joined = not url.startswith(base) and url in layout.extra_sitemaps
    return name if not is_joined and read_head(folder / name, 1_024) else None


def _unescape(url: str) -> str:
    return url.replace("&apos;", "'").replace("&amp;", "&")
