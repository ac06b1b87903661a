"""Follows a sitemap index to the files that it lists."""

from collections.abc import Callable, Iterator
from typing import BinaryIO

from sitemap_writer.errors import SitemapError
from sitemap_writer.index_walk import IndexWalk
from sitemap_writer.reading.listing import Listing, read_urls
from sitemap_writer.reading.rows import Row


def walk(
    start: str,
    open_: Callable[[str], BinaryIO],
    *,
    base: str | None = None,
    column: str | None = None,
    with_dates: bool = False,
    encoding: str | None = None,
    on_read: Callable[[Listing], None] | None = None,
    on_error: Callable[[SitemapError], None] | None = None,
) -> Iterator[Row]:
    """Yield the pages in `start` and, if it is an index, in each file below it, read once.

    `open_` gets `start`, then each child's URL, and raises SitemapError for one that it cannot
    or will not open; the streams are closed here. `on_read` gets each finished listing. With
    `on_error`, a child that fails is reported there and the walk goes on.
    """
    files = IndexWalk([start])
    for name, _, _, depth in files:
        try:
            with open_(name) as stream:
                site = base or (name if name.startswith(("http://", "https://")) else None)
                listing = read_urls(
                    stream,
                    name=name,
                    base=site,
                    column=column,
                    with_dates=with_dates,
                    encoding=encoding,
                )
                for row in listing:
                    if row.is_sitemap:
                        files.add(row.url)
                    else:
                        yield row
        except SitemapError as error:
            if on_error is None or depth == 0:
                raise
            on_error(error)
        else:
            if on_read:
                on_read(listing)
