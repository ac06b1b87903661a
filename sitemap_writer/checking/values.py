"""Rules for single values: a URL, a date."""

import re
from datetime import UTC, datetime, timedelta

from ada_url import normalize_url

from sitemap_writer.checking.findings import Problem
from sitemap_writer.limits import MAX_URL_LENGTH
from sitemap_writer.reading.addresses import PLAIN_URL
from sitemap_writer.reading.dates import parse_rfc822
from sitemap_writer.reading.rows import quote

_ABSOLUTE = re.compile(r"https?://[^/?#]+", re.I)
_SCHEME = re.compile(r"[a-z][a-z\d+-]*:(?!\d)", re.I)
_NOT_PLAIN = re.compile(r"[^\w:/?@!$&'()*+,=.~-]", re.ASCII)
_FORBIDDEN = re.compile(r'[\x00-\x20\x7f<>"\\]|%(?![0-9a-fA-F]{2})')
_TOLERATED = re.compile(r"[^\x00-\x7f]|[\[\]^`{|}]")
_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")
_W3C = re.compile(
    r"\d{4}(-\d\d(-\d\d(T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:[0-5]\d))?)?)?", re.ASCII
)
# A date with no time may come from a zone that is up to 14 hours ahead, and clocks drift.
_GRACE = timedelta(days=1)


def inspect_url(text: str) -> tuple[str | None, list[Problem]]:
    """The URL as a browser spells it (None if it is unusable), and what is wrong with it."""
    if len(text) <= MAX_URL_LENGTH and PLAIN_URL.fullmatch(text):
        return text, []
    if not (origin := _ABSOLUTE.match(text)):
        if _SCHEME.match(text) or (" " in text and not text.startswith("/")):
            return None, [("invalid-url", f"{quote(text)} is not an http(s) URL.")]
        return None, [("relative-url", f"{quote(text)} needs its scheme and host.")]
    try:
        url = normalize_url(text)
    except ValueError:
        return None, [("invalid-url", f"{quote(text)} has an invalid host or port.")]
    problems = _spelling(text, origin.end()) if _NOT_PLAIN.search(text) else []
    if len(text) > MAX_URL_LENGTH:
        problems.append(("long-url", f"{quote(text)} is over {MAX_URL_LENGTH:,} characters long."))
    return url.partition("#")[0], problems


def _spelling(text: str, path_start: int) -> list[Problem]:
    problems = []
    forbidden = _FORBIDDEN.search(text)
    if found := forbidden or _TOLERATED.search(text, path_start):
        escaped = "".join(f"%{byte:02X}" for byte in found[0].encode())
        code = "unescaped-url" if forbidden else "unescaped-character"
        problems.append((code, f"{quote(text)} holds {found[0]!r}. Write it as {escaped}."))
    if "&amp;" in text:
        problems.append(("double-escaped", f"{quote(text)} has its & escaped once too often."))
    if "#" in text:
        problems.append(("url-fragment", f"{quote(text)} has a fragment, which engines drop."))
    return problems


def identity(url: str) -> str:
    """One spelling for URLs that differ only in how they are escaped."""
    return _ESCAPE.sub(_plain_escape, url) if "%" in url else url


def _plain_escape(match: re.Match[str]) -> str:
    character = chr(int(match[0][1:], 16))
    unreserved = character.isascii() and (character.isalnum() or character in "-._~")
    return character if unreserved else match[0].upper()


def origin_of(url: str) -> tuple[str, str]:
    """The scheme and the host, with any port, of a URL that `inspect_url` returned."""
    scheme, _, authority, _ = url.split("/", 3)
    return scheme[:-1], authority.rpartition("@")[2]


def w3c_moment(text: str) -> datetime | None:
    """When a W3C Datetime starts, or None if the text is not one."""
    if not _W3C.fullmatch(text):
        return None
    try:
        return datetime.fromisoformat(text + "0000-01-01T00:00Z"[len(text) :])
    except ValueError:
        return None


def date_problem(tag: str, text: str, now: datetime) -> Problem | None:
    if tag == "pubDate":
        moment, example = _rfc822_moment(text), "Fri, 31 May 2024 14:30:00 GMT"
    else:
        moment, example = w3c_moment(text), "2024-05-31 or 2024-05-31T14:30:00+00:00"
    if moment is None:
        return "bad-date", f"<{tag}> {quote(text)} is not a valid date. Write it as {example}."
    if moment - now > _GRACE:
        return "future-date", f"<{tag}> {quote(text)} is in the future."
    if moment.year <= 1970 or " 0001 " in text:  # RFC 822 reads that year as 2001
        return "placeholder-date", f"<{tag}> {quote(text)} stands for no date. Leave it out."
    return None


def _rfc822_moment(text: str) -> datetime | None:
    try:
        moment = parse_rfc822(text)
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
