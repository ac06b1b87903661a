"""Addresses that are so alike that, with the same content, they are one page."""

import re
from urllib.parse import unquote

_ENDING = r"\.(?:[sxp]?html?|php\d?|aspx?|jsp|cfm)"
_DOCUMENT = re.compile(rf"/(?:index|default)(?:{_ENDING})?$|/home{_ENDING}$|{_ENDING}$")
_PAGE = r"(?:page|paged|pg|strana|stranka|strona|stranica|seite|pagina)"
_FIRST_PAGE = re.compile(rf"(?:[/_-]{_PAGE}[/_:=-]?|/p-?|/index[_-]?)1(?:{_ENDING})?$")
_ANY_PAGE = re.compile(rf"[/_-]{_PAGE}[/_:=-]?\d+$")
_SLASHES = re.compile(r"//+")
_PAGER = re.compile(rf"(?i)(?:\w*{_PAGE}\w*|p|(?:limit)?start|offset|from|limit)=")
_FIRST = re.compile(rf"(?i)(?:{_PAGE}\w*|p)=1|(?:(?:limit)?start|offset)=0")


def twin_key(url: str) -> str:
    """The path without letter case, spare slashes, ending, default document or first page."""
    path = url[url.index("/", 8) :].partition("?")[0]
    path = _SLASHES.sub("/", unquote(path, errors="backslashreplace").lower()).rstrip("/")
    return _FIRST_PAGE.sub("", _DOCUMENT.sub("", _FIRST_PAGE.sub("", path)))


def series_key(url: str) -> str:
    """The same for a list, its twins and its further pages."""
    return _ANY_PAGE.sub("", twin_key(url))


def parameters(url: str) -> frozenset[str]:
    """The query's pairs, but for one that names a list's first page."""
    pairs = url.partition("?")[2].split("&")
    return frozenset(pair for pair in pairs if pair and not _FIRST.fullmatch(pair))


def is_pager(pair: str) -> bool:
    return _PAGER.match(pair) is not None


def is_default_document(url: str) -> bool:
    return url.lower().rpartition("/")[2].startswith(("index.", "default."))
