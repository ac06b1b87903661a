"""URLs as people type them, made absolute."""

import re
import unicodedata
from typing import Literal

from ada_url import join_url, normalize_url

from sitemap_writer.errors import SitemapError
from sitemap_writer.hosts import FILE_TYPES, starts_with_host
from sitemap_writer.reading.rows import ReadContext, Skipped, quote

# "loose" is a path with no leading slash, which much else resembles: `text/html`, `a/b`.
Form = Literal["absolute", "host", "path", "loose"]

_ABSOLUTE = re.compile(r"https?:[/\\]", re.I)
_LOOSE = re.compile(rf"(?!n/a$|[\d/]+$)[\w%.~-]+(?:/\S*|\.(?:{FILE_TYPES})(?:[?#]\S*)?)", re.I)
# Most URLs are already as a browser spells them, and matching is far quicker than parsing.
PLAIN_URL = re.compile(
    r"https?://(?:(?!xn--)[a-z\d-]++\.)++[a-z]++(?:/(?!\.)[\w.~-]*+)++(?:\?[\w.~=-]++)?", re.ASCII
)
_SCHEME = re.compile(r"[a-z][a-z\d+.-]*:(?! )", re.I)
_SECOND_URL = re.compile(r"\shttps?://", re.I)
_SPACES = " \t\r\n\xa0\u2009\u200b\u200e\u200f\u202f\u2060\u3000"
_PAIRS = {'"': '"', "'": "'", "<": ">", "“": "”", "‘": "’", "„": "“", "«": "»"}


def tidy(text: str) -> str:
    """A cell without the spaces and quotes that came along when it was pasted."""
    text = text.strip(_SPACES)
    if len(text) > 1 and _PAIRS.get(text[0]) == text[-1]:
        return text[1:-1].replace('""', '"').strip(_SPACES)
    return text


def form_of(text: str) -> Form | None:
    """In what way the text is a URL, if it is one."""
    if _ABSOLUTE.match(text):
        return "absolute"
    if text.startswith("//"):
        return "host" if starts_with_host(text[2:]) else None
    if text.startswith(("/", "./", "../")):
        return "path"
    if starts_with_host(text):
        return "host"
    return "loose" if _LOOSE.fullmatch(text) else None


def is_url(text: str) -> bool:
    return form_of(text) not in (None, "loose")


def resolve(text: str, line: int, context: ReadContext) -> str | Skipped:
    """The absolute URL that the text means, spelled as a browser would."""
    if PLAIN_URL.fullmatch(text):
        return text
    form, base = form_of(text), context.base
    if form is None:
        reason = "not an http(s) URL" if _SCHEME.match(text) else "not a URL or a path"
        return Skipped(line, text, reason)
    if "\n" in text or "\t" in text or (" " in text and _SECOND_URL.search(text)):
        return Skipped(line, text, "more than one URL or value")
    if not unicodedata.is_normalized("NFC", text):
        context.note(
            "some accents are separate characters, as in macOS file names. They were kept, "
            "but to a server such a URL differs from the one that looks the same."
        )
    try:
        if form == "absolute":
            return normalize_url(text)
        if form == "host":
            scheme = base.partition(":")[0] if base else "https"
            return normalize_url(f"{scheme}://{text.removeprefix('//')}")
        if base:
            return join_url(base, text)
    except ValueError:
        return Skipped(line, text, "not a valid URL")
    raise SitemapError(
        f"{context.name}, line {line}: {quote(text)} is a path with no host. "
        "Name the site with --site URL, or write the URLs in full."
    )


def site_url(base: str) -> str:
    """The URL that paths are resolved against."""
    form = form_of(base)
    try:
        if form in ("absolute", "host"):
            return normalize_url(base if form == "absolute" else f"https://{base.lstrip('/')}")
    except ValueError:
        pass
    raise SitemapError(f"{quote(base)} is not a site's address. Write it as https://example.com/.")
