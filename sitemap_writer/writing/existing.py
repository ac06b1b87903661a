"""Which files in the output folder are ours to replace or remove."""

from collections.abc import Collection
from pathlib import Path

from sitemap_writer.errors import SitemapError
from sitemap_writer.escaping import escape_url
from sitemap_writer.formats.urlset import NEWS_HEAD
from sitemap_writer.layout import Layout
from sitemap_writer.names import (
    Series,
    extension_of,
    is_chunk_name,
    is_own_name,
    news_series,
    root_name,
)
from sitemap_writer.published import PublishedIndex, first_url, is_ours, read_head, read_index


class ExistingFiles:
    """The output folder as it stood before this run.

    A file counts as ours only by its marker or by our record, so no other is ever removed.
    """

    def __init__(self, folder: Path, layout: Layout, owned: Collection[str]) -> None:
        self._folder = folder
        self._layout = layout
        self.index = read_index(folder / root_name(layout), layout) or PublishedIndex(False, (), ())
        self._listed = {*self.index.listed}
        self._has_record = bool(owned)
        self._vouched = {*owned, *self.index.text_files}
        self._joined = {escape_url(url) for url in layout.extra_sitemaps}
        self._present = {path.name for path in folder.iterdir()}
        self.ours = {name for name in self._present if self._is_ours(name)}

    def is_foreign(self, name: str) -> bool:
        taken = name in self._present or self._layout.url_of(name) in self._joined
        return taken and name not in self.ours

    def refuse_foreign(self, name: str) -> None:
        if self.is_foreign(name):
            raise SitemapError(
                f"{self._folder / name} was not written by sitecomb, so it is left as it is. "
                "Move it away, or give the sitemap another name (--name)."
            )

    def starts(self, series: Series) -> dict[str, int]:
        """The first URL and the number of each live file of a series."""
        live = self.ours & {*self._listed, *self.index.text_files}
        starts = {}
        for name in sorted(live):
            if (number := series.number(name)) and (url := first_url(self._folder / name)):
                starts[url] = number
        return starts

    def removable(self, current: Collection[str]) -> list[str]:
        """Our files that nothing needs any more.

        An engine may have just read the old index, so what that lists stays for one more run,
        if that run will still know it for ours. The files of a format that this run does not
        write stay for good: their address may be in use.
        """
        root = root_name(self._layout)
        formats = {*self._layout.formats, *map(extension_of, current)}
        spared = (
            name for name in self._listed if self._has_record or self._speaks_for_itself(name)
        )
        stale = self.ours - {*current, *spared, root}
        return sorted(name for name in stale if extension_of(name) in formats)

    def _speaks_for_itself(self, name: str) -> bool:
        return extension_of(name) != "txt" and is_own_name(name, self._layout)

    def _is_ours(self, name: str) -> bool:
        if not (name in self._vouched or is_own_name(name, self._layout) or self._was_chunk(name)):
            return False
        if self._layout.url_of(name) in self._joined:
            return False
        if extension_of(name) == "txt":
            return name in self._vouched
        return is_ours(read_head(self._folder / name))

    def _was_chunk(self, name: str) -> bool:
        """Did our index list it for a section, or for news, that this layout no longer has?"""
        if not self.index.ours or name not in self._listed:
            return False
        if news_series(self._layout).number(name):
            return read_head(self._folder / name).startswith(NEWS_HEAD)
        # sitemap-shop-1.xml may have been joined from a neighbour, whose index is sitemap-shop.xml.
        stems = (
            name[:at] for at in range(len(self._layout.name) + 1, len(name)) if name[at] == "-"
        )
        has_neighbour = any(f"{stem}.xml" in self._present for stem in stems)
        return is_chunk_name(name, self._layout) and not has_neighbour
