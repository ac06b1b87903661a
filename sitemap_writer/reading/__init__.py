"""Read URLs from whatever users have: lists, spreadsheets, sitemaps and feeds."""

from sitemap_writer.reading.decoding import decode_text
from sitemap_writer.reading.listing import Listing, read_urls
from sitemap_writer.reading.rows import Kind, Row, Skipped
from sitemap_writer.reading.walking import walk

__all__ = ["Kind", "Listing", "Row", "Skipped", "decode_text", "read_urls", "walk"]
