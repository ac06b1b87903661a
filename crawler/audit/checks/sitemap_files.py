"""The files of another tool's sitemap, as the crawl read them for seeds."""

from collections.abc import Iterator

from crawler.audit.check import AUDIT, ERROR, AuditedSite, CheckGroup, Hit
from crawler.audit.materials import in_store
from sitemap_writer.limits import MAX_BYTES_PER_FILE, MAX_URLS_PER_FILE

group = CheckGroup("Sitemap files")


@group.site(
    "sitemap-too-large",
    ERROR,
    "Sitemap file past the limits",
    why="Engines reject a file with over 50,000 URLs, or over 50 MB unpacked.",
    fix="Split it under an index, or serve the sitemap that this crawl makes.",
    needs=AUDIT,
    tests=in_store("the site serves no other tool's sitemap", "SELECT 1 FROM served_files"),
)
def sitemap_too_large(site: AuditedSite) -> Iterator[Hit]:
    for url, entries in site.store.sql.execute(
        "SELECT url, entries FROM served_files WHERE entries > ? OR size > ? ORDER BY url",
        (MAX_URLS_PER_FILE, MAX_BYTES_PER_FILE),
    ):
        yield Hit(url, f"{entries:,} URLs" if entries > MAX_URLS_PER_FILE else "Over 50 MB")
