"""The pages of the site map for visitors."""

from itertools import islice

from sitemap_writer.escaping import clean_text
from sitemap_writer.formats.html import LINKS_PER_PAGE, PageLink, PageTemplate
from sitemap_writer.layout import Layout
from sitemap_writer.names import page_series
from sitemap_writer.writing.existing import ExistingFiles
from sitemap_writer.writing.workspace import SitemapFile, Workspace


class HtmlPages:
    """Spools the links, since no page can be rendered until the number of pages is known."""

    def __init__(self, layout: Layout, workspace: Workspace, existing: ExistingFiles) -> None:
        self._series = page_series(layout, "html")
        existing.refuse_foreign(self._series.name(1))
        self._template = PageTemplate(layout)
        self._per_page = min(LINKS_PER_PAGE, layout.max_urls)
        self._workspace = workspace
        self._existing = existing
        self._spool = workspace.spool()
        self._links = 0

    def add(self, loc: str, title: str | None, lastmod: str, section: str) -> None:
        self._spool.write(f"{loc}\t{clean_text(title or '')}\t{lastmod}\t{section}\n".encode())
        self._links += 1

    def stage(self) -> list[SitemapFile]:
        names: list[str] = []
        number = 0
        while len(names) * self._per_page < self._links:
            number += 1
            if not self._existing.is_foreign(self._series.name(number)):
                names.append(self._series.name(number))
        self._spool.seek(0)
        files = []
        for page, name in enumerate(names, 1):
            lines = islice(self._spool, self._per_page)
            links = [PageLink(*line[:-1].decode().split("\t")) for line in lines]
            document = self._template.render(links, page, names)
            files.append(self._workspace.add(name, [document], len(links)))
        return files
