"""A URL as a server tells requests apart, and a pattern for all the ways to spell it."""

import re
from typing import NamedTuple

from crawler.urls.identity import bare_host, split_origin

_TOKEN = re.compile(r"%[0-9A-Fa-f]{2}|[^\w.~-]", re.ASCII)
_PIECE = re.compile(r"(?:%[89A-F][0-9A-F])+|%[0-9A-F]{2}|[.~]")
_UNRESERVED = re.compile(r"[\w.~-]", re.ASCII)
# Escaped, each of these means something else than it does bare.
_PATH_SYNTAX, _QUERY_SYNTAX = "/", "&=+"


class Address(NamedTuple):
    """With every character escaped that can be. The scheme and `www.` do not count."""

    host: str
    path: str
    query: str


def address_of(url: str) -> Address:
    path, _, query = split_origin(url.partition("#")[0])[1].partition("?")
    query = _escaped(query, _QUERY_SYNTAX).replace("+", "%20")
    return Address(bare_host(url), _escaped(path, _PATH_SYNTAX), query)


def request_pattern(address: Address, *, takes_any_query: bool) -> str:
    """A regular expression for the path and query as sent. It has no space, quote or `${`."""
    path = _pattern(address.path, _PATH_SYNTAX)
    if takes_any_query:
        return rf"{path}(?:\?\S*)?"
    if not address.query:
        return rf"{path}\??"
    query = _pattern(address.query, _QUERY_SYNTAX)
    return rf"{path}\?" + query.replace("%20", r"(?:%20|\+)")


def _escaped(text: str, syntax: str) -> str:
    def respell(found: re.Match[str]) -> str:
        if len(written := found[0]) == 1:
            return written if written in syntax else "".join(f"%{b:02X}" for b in written.encode())
        character = chr(int(written[1:], 16))
        return character if _UNRESERVED.match(character) else written.upper()

    return _TOKEN.sub(respell, text)


def _pattern(escaped: str, syntax: str) -> str:
    def spellings(found: re.Match[str]) -> str:
        written = found[0]
        if len(written) == 1:
            return r"\." if written == "." else "(?:~|%7[Ee])"
        code = int(written[1:3], 16)
        if not 0x20 < code < 0x7F or chr(code) in syntax:
            return written if written[1:].isdigit() else f"(?i:{written})"
        return rf"(?:\x{code:02x}|(?i:{written}))"

    return _PIECE.sub(spellings, escaped)
