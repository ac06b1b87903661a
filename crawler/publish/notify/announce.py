"""The `Sitemap:` line in robots.txt."""

import logging
from pathlib import Path

from crawler.errors import RobotsError, UsageError
from crawler.robots.file import parse_robots
from crawler.urls.identity import identity, join
from crawler.urls.site import is_same_site
from sitemap_writer.atomic import replace_file
from sitemap_writer.layout import Layout
from sitemap_writer.published import is_own_name

log = logging.getLogger(__name__)


def check_robots_path(path: Path) -> None:
    if path.is_dir() or not path.parent.is_dir():
        raise UsageError(f"--update-robots: {path} is not a file in an existing folder.")


def is_announced(robots_txt: bytes, address: str) -> bool:
    named = (join("none:", value) for value in parse_robots(robots_txt).sitemaps)
    return any(
        url and url.startswith("http") and identity(url) == identity(address) for url in named
    )


def update_robots(path: Path, address: str, layout: Layout) -> bool | None:
    """Whether the file changed; None if it could not be updated."""
    from crawler.robots.update import with_sitemap_line

    stem = address.rpartition("/")[2].partition(".")[0]

    def is_outdated_form(value: str) -> bool:
        """Our file under another scheme, `www.`, a relative address or its compressed name."""
        url = join(address, value)
        if not url or not url.startswith("http") or not is_same_site(url, address):
            return False
        folder, _, name = url.partition("?")[0].rpartition("/")
        is_beside = folder.split("/")[3:] == address.split("/")[3:-1]
        return is_beside and is_own_name(name, layout) and name.startswith(f"{stem}.xml")

    try:
        before = path.read_bytes() if path.exists() else b""
        has_changed = replace_file(path, with_sitemap_line(before, address, is_outdated_form))
    except (OSError, RobotsError) as error:
        log.error("Cannot update %s: %s", path, getattr(error, "strerror", None) or error)
        return None
    if has_changed:
        log.info("Updated the Sitemap: line in %s.", path)
    return has_changed
