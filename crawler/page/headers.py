"""Parsers for the header values that matter to a crawl."""

import re
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import quote

from crawler.page.dates import parse_date

HTML_TYPES = frozenset({"text/html", "application/xhtml+xml"})
PDF_TYPES = frozenset({"application/pdf", "application/x-pdf"})

_LINK = re.compile(r'<([^<>]*)>((?:[^,"<]++|"[^"]*+")*+)')
_PARAMETER = re.compile(r';\s*+([\w*-]++)\s*+(?:=\s*+(?:"([^"]*+)"|([^;]*+)))?')
_REFRESH = re.compile(r"(?is)\s*+[\d.]++(?=[\s;,])\s*+[;,]?\s*+(?:url\s*+=\s*+)?(.*)")
_RAW_BYTES = re.compile("[\udc80-\udcff]+")


@lru_cache(maxsize=256)
def parse_content_type(value: str) -> tuple[str, str]:
    """The media type in lower case, and the charset."""
    charset = re.search(r"""charset\s*=\s*["']?([\w:.-]+)""", value, re.IGNORECASE)
    media_type = re.split("[;,]", escape_raw_bytes(value), maxsplit=1)[0].strip().lower()
    return media_type, charset[1] if charset else ""


def escape_raw_bytes(value: str) -> str:
    """Bytes that are not UTF-8 arrive as surrogates; a browser sends them back escaped."""
    if value.isascii():
        return value
    return _RAW_BYTES.sub(lambda match: quote(match[0], errors="surrogateescape"), value)


def parse_links(value: str) -> Iterator[tuple[str, dict[str, str | None]]]:
    """Each address in a Link header, with its parameters."""
    for address, parameters in _LINK.findall(escape_raw_bytes(value)):
        found = reversed(_PARAMETER.findall(parameters))  # the first of a name counts
        yield address, {name.lower(): quoted or bare.strip(" \t'") for name, quoted, bare in found}


def refresh_target(value: str) -> str:
    """The address in a Refresh header or meta tag; empty for a plain reload."""
    match = _REFRESH.match(escape_raw_bytes(value))
    if not match:
        return ""
    address = match[1]
    if address[:1] in ("'", '"'):
        address = address[1:].partition(address[0])[0]
    return address.strip()


def retry_after_seconds(value: str, now: float) -> float | None:
    if re.fullmatch(r"\s*\d{1,9}(\.\d+)?\s*", value):
        return float(value)
    moment = parse_date(value) if value else None
    return None if moment is None else max(0.0, moment - now)


_parse_http_date = lru_cache(maxsize=256)(parse_date)


def credible_modified(last_modified: str, date: str, now: float) -> int | None:
    """Last-Modified, unless it is in the future or merely the time of the response."""
    modified = _parse_http_date(last_modified) if last_modified else None
    if modified is None or modified <= 0:
        return None
    answered = (_parse_http_date(date) if date else None) or now
    return modified if modified < min(answered, now) - 2 else None
