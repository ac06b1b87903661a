"""Keep our Sitemap line in a robots.txt that belongs to someone else."""

import re
from collections.abc import Callable

from crawler.errors import RobotsError
from crawler.robots.file import LINE_END, encoding_of, parse_robots
from crawler.robots.lines import BLANKS, Line, LineKind, read_line
from crawler.robots.paths import is_absolute_url

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


def with_sitemap_line(data: bytes, sitemap_url: str, is_ours: Callable[[str], bool]) -> bytes:
    """Return the file with `sitemap_url` on a Sitemap line, and every other byte as it was.

    `is_ours` tells whether another value is an outdated form of ours. The first such line is
    corrected in place; any that would then repeat ours is dropped.
    """
    if not is_absolute_url(sitemap_url):
        raise RobotsError(
            f"{sitemap_url!r} cannot stand on a Sitemap line. Give a whole http(s) address "
            "with no spaces and no #."
        )
    encoding, start = encoding_of(data)
    errors = "surrogateescape" if encoding == "utf-8" else "strict"
    try:
        text = data[start:].decode(encoding, errors)
    except UnicodeDecodeError:
        raise RobotsError(
            f"robots.txt is damaged {encoding[:6].upper()} text. Save it as UTF-8."
        ) from None
    updated = data[:start] + _updated(text, sitemap_url, is_ours).encode(encoding, errors)
    if sitemap_url not in parse_robots(updated).sitemaps:
        raise RobotsError(
            "Crawlers read only the first 500 KiB of robots.txt, and the Sitemap line would lie "
            f'past that. Shorten the file, or put "Sitemap: {sitemap_url}" at its top.'
        )
    return updated


def _updated(text: str, sitemap_url: str, is_ours: Callable[[str], bool]) -> str:
    raws: list[str] = _LINE.findall(text)
    lines = (read_line(index, raw.rstrip("\r\n")) for index, raw in enumerate(raws))
    sitemaps = [line for line in lines if line.kind is LineKind.SITEMAP and line.value]
    present = any(line.value == sitemap_url for line in sitemaps)
    for line in sitemaps:
        if line.value != sitemap_url and is_ours(line.value):
            raws[line.number] = "" if present else _with_value(raws[line.number], line, sitemap_url)
            present = True
    if present:
        return "".join(raws)
    line_end = (LINE_END.findall(text) or ["\n"])[-1]
    if text and not text.endswith(("\r", "\n")):
        return f"{text}{line_end}Sitemap: {sitemap_url}"
    return f"{text}Sitemap: {sitemap_url}{line_end}"


def _with_value(raw: str, line: Line, value: str) -> str:
    """Swap the value of a line, keeping its name, its spacing, its comment and its line end."""
    content = raw.partition("#")[0].rstrip(BLANKS + "\r\n")
    old = content.partition(":")[2] if line.has_colon else content.lstrip(BLANKS)[len(line.name) :]
    return content.removesuffix(old.lstrip(BLANKS)) + value + raw[len(content) :]
