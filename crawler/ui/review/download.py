"""A crawl's sitemap as one file to hand out. Nothing is published."""

import zipfile
from dataclasses import replace
from pathlib import Path

from crawler.errors import UsageError
from crawler.publish.entries import entries
from crawler.publish.layout import make_layout, with_news
from crawler.settings.all import Settings
from crawler.settings.extensions import Extensions
from crawler.store.database import Store
from crawler.store.notes import CrawlNote
from sitemap_writer.errors import SitemapError
from sitemap_writer.writing.writer import write


def write_download(
    store: Store, crawl: CrawlNote, settings: Settings, kind: str, folder: Path
) -> Path:
    """Into an empty `folder`. Several files come as a zip."""
    output = replace(settings.output, format=(kind,), gzip=False, html_template=None)
    if kind == "txt":  # a plain list has no use for these
        output = replace(output, section=(), add_sitemap=())
        settings = replace(settings, extensions=Extensions())
    layout = make_layout(replace(output, format=("xml",)), settings.scope.engine, crawl.site)
    layout = replace(layout, formats=(kind,))  # whether or not the engines read it
    layout = with_news(layout) if settings.extensions.news else layout
    try:
        files = write(entries(store, crawl, replace(settings, output=output)), folder, layout).files
    except SitemapError as error:
        raise UsageError(str(error)) from None
    if len(files) == 1:
        return folder / files[0].name
    path = folder / f"{layout.name}.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for file in files:
            archive.write(folder / file.name, file.name)
    return path
