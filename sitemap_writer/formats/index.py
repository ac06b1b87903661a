"""The sitemap index."""

from collections.abc import Mapping, Sequence

from sitemap_writer.errors import SitemapError
from sitemap_writer.escaping import xml_url
from sitemap_writer.formats.markup import SITEMAP_NAMESPACE, XML_START
from sitemap_writer.limits import MAX_BYTES_PER_FILE, MAX_FILES_PER_INDEX

TEXT_FILES_NOTE = "Text files:"


def render_index(lastmods: Mapping[str, str], text_files: Sequence[str] = ()) -> bytes:
    """An index of the escaped URLs in `lastmods`, where "" stands for no date.

    A text file has no room for our marker, so a comment here tells the next run which are ours.
    """
    lines = [f'{XML_START}<sitemapindex xmlns="{SITEMAP_NAMESPACE}">']
    for url, lastmod in lastmods.items():
        dated = f"<lastmod>{lastmod}</lastmod>" if lastmod else ""
        lines.append(f"<sitemap><loc>{xml_url(url)}</loc>{dated}</sitemap>")
    if text_files:
        lines.append(f"<!-- {TEXT_FILES_NOTE} {' '.join(text_files)} -->")
    lines.append("</sitemapindex>\n")
    document = "\n".join(lines).encode()
    if len(lastmods) > MAX_FILES_PER_INDEX or len(document) > MAX_BYTES_PER_FILE:
        raise SitemapError(
            f"An index holds at most {MAX_FILES_PER_INDEX:,} sitemaps in {MAX_BYTES_PER_FILE:,} "
            f"bytes, and this one would have {len(lastmods):,} in {len(document):,}. "
            "Allow more URLs in each file, or split the list."
        )
    return document
