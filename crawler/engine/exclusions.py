"""Reading `--exclude-from`. Each line excludes something, or a warning says why it does not."""

import io
import logging
import re
from pathlib import Path
from typing import TYPE_CHECKING

from crawler.errors import UsageError
from crawler.net.lists import report_skips
from crawler.settings.address import seed_url
from crawler.settings.crawl import Start
from crawler.settings.files import read_bytes, read_text
from crawler.urls.patterns import is_one_page
from crawler.urls.site import Site
from sitemap_writer.errors import SitemapError

if TYPE_CHECKING:
    from sitemap_writer.reading import Listing

log = logging.getLogger(__name__)

_FLAG = "--exclude-from"
_SHOWN_LINES = 5
_SHORTEST_BARE = 3
_HAS_CELLS = re.compile(r'\t|"|[,;](\s|https?://|[,;])|[,;].*[,;]\d{3}\b|\shttps?://').search
_HAS_DELIMITER = re.compile(r"[\t,;|]").search
_STARTS_AS_PATTERN = re.compile(r"(?i)re:|[/*?^.]|https?://|[\w.:-]+/").match
_IS_NO_ADDRESS = re.compile(r"^re:|^\?|\*|\$$").search
_IS_WORDS = re.compile(r"[^\W_]+(?: [^\W_]+)*").fullmatch

Lines = dict[int, str]  # by number, without comments and empty ones


def read_exclusions(path: Path, site: Site, start: Start) -> list[str]:
    """Lines of URLs and patterns; or, from a table or a sitemap, exactly the pages in it."""
    from sitemap_writer.reading import read_urls

    data = read_bytes(path, _FLAG)
    is_packed = data.startswith((b"PK\x03\x04", b"\x1f\x8b"))
    lines = {} if is_packed else _lines(read_text(path, _FLAG, start.encoding))
    if not is_packed and all(_STARTS_AS_PATTERN(x) and not _has_cells(x) for x in lines.values()):
        return _patterns(path, lines, site)
    try:
        listing = read_urls(
            io.BytesIO(data),
            name=str(path),
            base=site.base,
            column=start.column,
            encoding=start.encoding,
        )
        if is_packed or start.column or _is_structured(listing, lines):
            return _pages(listing)
        first = min(lines)
        if _is_heading(path, lines[first]):
            if not any(map(_IS_NO_ADDRESS, lines.values())):
                return _pages(listing)
            _warn(path, [first], "taken for a heading. To exclude by it, put * before it")
            del lines[first]
    except SitemapError as error:
        raise UsageError(f"{_FLAG}: {error}") from None
    return _patterns(path, lines, site)


def _lines(text: str) -> Lines:
    lines = {}
    for number, written in enumerate(text.split("\n"), 1):
        line = re.sub(r"(?:^|\s)#.*", "", written).strip()
        if line := line if line.startswith("re:") else line.rstrip(";,").strip("\"'"):
            lines[number] = line
    return lines


def _has_cells(line: str) -> bool:
    return not line.startswith("re:") and _HAS_CELLS(line) is not None


def _is_structured(listing: "Listing", lines: Lines) -> bool:
    """A stray tab or comma makes no table."""
    if listing.kind != "table":
        return listing.kind != "text"
    split = [x for x in lines.values() if _HAS_DELIMITER(x) and not x.startswith("re:")]
    has_header = bool(split) and not _STARTS_AS_PATTERN(split[0])
    return has_header or len(split) * 2 > len(lines)


def _is_heading(path: Path, line: str) -> bool:
    """Of a table with one column, whose paths are pages and not prefixes."""
    from sitemap_writer.reading.tables import headers

    if not _IS_WORDS(line):
        return False
    return headers.fold(line) in headers.URL or " " in line or path.suffix.lower() == ".csv"


def _pages(listing: "Listing") -> list[str]:
    rows = [(row.line, row.url) for row in listing]
    report_skips(listing)
    _warn(
        listing.name,
        [line for line, url in rows if "*" in url or url.endswith("$")],
        "read as one page, since a table or a sitemap holds no patterns. Put those in a text file",
    )
    return [url.replace("*", "%2A") for _, url in rows]


def _patterns(path: Path, lines: Lines, site: Site) -> list[str]:
    crowded = [number for number, line in lines.items() if _has_cells(line)]
    _warn(path, crowded, "skipped, as there is more than one value. Write one pattern a line")
    lines = {number: _on_site(line, site) for number, line in lines.items() if not _has_cells(line)}
    bare = {number: line for number, line in lines.items() if not _STARTS_AS_PATTERN(line)}
    # As a pattern, a stray "-" or "x" would take most of a site out of its sitemap.
    strays = {
        number
        for number, line in bare.items()
        if len(line) < _SHORTEST_BARE or " " in line or not re.search(r"\w", line)
    }
    _warn(path, sorted(strays), "skipped as a stray note. If it is a pattern, put * before it")
    if 0 < sum(map(is_one_page, lines.values())) == len(lines) - len(bare):
        _warn(
            path,
            sorted(bare.keys() - strays),
            "no URL like the rest, so it excludes every URL that holds the text. If that is"
            " meant, put * before it",
        )
    return [line for number, line in lines.items() if number not in strays]


def _on_site(line: str, site: Site) -> str:
    host = site.origin.partition("//")[2].removeprefix("www.")
    return seed_url(line, site) if line.lower().removeprefix("www.").startswith(host) else line


def _warn(file: Path | str, numbers: list[int], what: str) -> None:
    if numbers:
        shown = ", ".join(map(str, numbers[:_SHOWN_LINES]))
        more = f" and {len(numbers) - _SHOWN_LINES:,} more" if numbers[_SHOWN_LINES:] else ""
        log.warning("%s, %s %s%s: %s.", file, "lines" if numbers[1:] else "line", shown, more, what)
