"""The numbered files of one format and section."""

from itertools import count

from sitemap_writer.names import Series
from sitemap_writer.writing.chunking import Chunk, Chunker, Frame
from sitemap_writer.writing.existing import ExistingFiles
from sitemap_writer.writing.workspace import SitemapFile, Workspace


class SeriesWriter:
    """Stages one numbered series of files. Numbers that foreign files hold are passed over."""

    def __init__(
        self,
        series: Series,
        frame: Frame,
        gzip: bool,
        workspace: Workspace,
        existing: ExistingFiles,
    ) -> None:
        self._series = series
        self._gzip = gzip
        self._workspace = workspace
        self._existing = existing
        self.chunker = Chunker(workspace.spool(), frame, existing.starts(series))

    def stage(self, chunks: list[Chunk]) -> list[tuple[SitemapFile, str]]:
        """Write the files. Returns them in the order of their numbers, each with its lastmod."""
        staged = []
        for number, chunk in sorted(self._numbered(chunks).items()):
            file = self._workspace.add(self._name(number), self.chunker.content(chunk), chunk.urls)
            staged.append((file, chunk.lastmod))
        return staged

    def _numbered(self, chunks: list[Chunk]) -> dict[int, Chunk]:
        if chunks and self._series.bare_first and all(chunk.number != 1 for chunk in chunks):
            chunks[0].number = 1
        numbered: dict[int, Chunk] = {}
        new = []
        for chunk in chunks:
            if chunk.number and chunk.number not in numbered and self._may_use(chunk.number, chunk):
                numbered[chunk.number] = chunk
            else:
                new.append(chunk)
        unused = (number for number in count(1) if number not in numbered)
        for chunk in new:
            numbered[next(number for number in unused if self._may_use(number, chunk))] = chunk
        return numbered

    def _may_use(self, number: int, chunk: Chunk) -> bool:
        name = self._name(number)
        is_main_text_file = self._series.extension == "txt" and self._series.bare_first
        return (
            not self._existing.is_foreign(name)
            # Like sitemap.xml, sitemap.txt is what the user asked us to write, whoever did before.
            or (is_main_text_file and number == 1)
            # A run that was killed before its index went live leaves text files unvouched for.
            or self._workspace.holds(name, self.chunker.content(chunk))
        )

    def _name(self, number: int) -> str:
        return self._series.name(number, self._gzip)
