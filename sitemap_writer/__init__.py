"""Write, read and check sitemaps. Knows nothing of crawling."""

from sitemap_writer.entries import Alternate, Entry, News, Video
from sitemap_writer.errors import SitemapError
from sitemap_writer.layout import Layout, Section
from sitemap_writer.writing.publication import Publication, Staged
from sitemap_writer.writing.workspace import SitemapFile
from sitemap_writer.writing.writer import stage, write, write_index

__all__ = [
    "Alternate",
    "Entry",
    "Layout",
    "News",
    "Publication",
    "Section",
    "SitemapError",
    "SitemapFile",
    "Staged",
    "Video",
    "stage",
    "write",
    "write_index",
]
