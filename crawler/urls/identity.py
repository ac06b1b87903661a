"""Resolving links as a browser does, and telling when two spellings are one URL."""

import re
from collections.abc import Iterable
from urllib.parse import quote

from ada_url import join_url

TRACKING_PARAMETERS = (
    *("utm_*", "gclid", "gclsrc", "dclid", "gbraid", "wbraid", "gad_source", "gad_campaignid"),
    *("srsltid", "_ga", "_gl", "fbclid", "igshid", "msclkid", "twclid", "ttclid", "li_fat_id"),
    *("yclid", "ysclid", "_openstat", "sznclid", "mc_cid", "mc_eid", "mkt_tok", "_hsenc", "_hsmi"),
    *("__hstc", "__hssc", "__hsfp", "mtm_*", "pk_campaign", "pk_kwd", "pk_source", "pk_medium"),
)
SESSION_PARAMETERS = (
    *("phpsessid", "jsessionid", "aspsessionid*", "cfid", "cftoken", "oscsid", "zenid"),
)

_PATH_SESSION = re.compile(r";(?:jsessionid|phpsessid)=[^;/]*", re.IGNORECASE)
_RESPELLABLE = re.compile(r"%[0-9A-Fa-f]{2}|[%\[\]|^`{}\\]")
_UNRESERVED = re.compile(r"[\w.~-]", re.ASCII)
_HAS_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*://", re.IGNORECASE)
_SECOND_SLASH = len("https://")


def join(base: str, href: str, encoding: str = "utf-8") -> str | None:
    """The WHATWG result, of any scheme, or None where a browser would fail."""
    if encoding != "utf-8" and not href.isascii():
        href = _encode_query(href, encoding)
    try:
        return join_url(base, href)
    except ValueError:
        return None


def _encode_query(href: str, encoding: str) -> str:
    """Browsers send a path as UTF-8, but a query in the page's own encoding."""

    def escape(match: re.Match[str]) -> str:
        try:
            return quote(match[0].encode(encoding))
        except UnicodeEncodeError:
            return quote(f"&#{ord(match[0])};")

    path, mark, query = href.partition("?")
    return path + mark + re.sub(r"[^\0-\x7f]", escape, query)


class Cleaner:
    """Drops what is no part of a page's address: fragment, user info, tracking and sessions."""

    def __init__(self, also_strip: Iterable[str] = ()) -> None:
        names = (*TRACKING_PARAMETERS, *SESSION_PARAMETERS, *also_strip)
        either = "|".join(_name_pattern(name) for name in names)
        self._is_stripped = re.compile(f"(?:{either})(?:=|$)", re.IGNORECASE).match

    def __call__(self, url: str | None) -> str:
        """`url` comes from `join`. The result is empty unless it is http or https."""
        if not url or not url.startswith(("https://", "http://")):
            return ""
        origin, target = split_origin(url.partition("#")[0])
        if "@" in origin:
            origin = origin[: origin.index("//") + 2] + origin.rpartition("@")[2]
        origin = origin.removesuffix(".").replace(".:", ":")
        path, _, query = target.partition("?")
        if ";" in path:
            path = _PATH_SESSION.sub("", path)
        if query:
            query = "&".join([pair for pair in query.split("&") if not self._is_stripped(pair)])
        return f"{origin}{path}?{query}" if query else origin + path


def _name_pattern(name: str) -> str:
    """Matches a parameter's name whether or not the site escapes its characters."""

    def one(character: str) -> str:
        if character == "*":
            return "[^=]*"
        escaped = quote(character, safe="")
        return (
            re.escape(character)
            if escaped == character
            else f"(?:{re.escape(character)}|{escaped})"
        )

    return "".join(map(one, name))


def split_origin(url: str) -> tuple[str, str]:
    """Cuts a resolved URL into its origin and its request target."""
    cut = url.index("/", _SECOND_SLASH)
    return url[:cut], url[cut:]


def identity(url: str) -> str:
    """One key for all spellings of a clean URL that differ only in how they escape."""
    if not _RESPELLABLE.search(url):
        return url
    origin, target = split_origin(url)
    return origin + uniform_escapes(target)


def only_adds_parameters(url: str, other: str) -> bool:
    """Whether `other` is the same address, with all of its parameters and perhaps more."""
    address, _, query = identity(url).partition("?")
    other_address, _, other_query = identity(other).partition("?")
    return address == other_address and {*query.split("&")} <= {"", *other_query.split("&")}


def uniform_escapes(text: str) -> str:
    return _RESPELLABLE.sub(_respell, text)


def _respell(match: re.Match[str]) -> str:
    written = match[0]
    if len(written) == 1:
        return quote(written)  # a sitemap must escape it, so both spellings come out the same
    character = chr(int(written[1:], 16))
    return character if _UNRESERVED.match(character) else written.upper()


def typed_url(text: str, base: str | None = None) -> str | None:
    """A URL as a person types it: whole, with no scheme, or as a path on the site at `base`.

    Only the site's own host may then go without a scheme: `page.do` and `john.doe/cv` are paths.
    """
    text = text.strip()
    if _HAS_SCHEME.match(text):
        return join("https://invalid/", text)
    host = re.split(r"[/?#]", text, maxsplit=1)[0]
    if base is None:
        is_local = re.fullmatch(r"(?i)(.*@)?(localhost|127(\.\d+){3}|\[::1\])(:\d+)?", host)
        return join("https://invalid/", f"{'http' if is_local else 'https'}://{text}")
    as_host = join(base, f"//{text}") if host else None
    if as_host and bare_host(as_host) == bare_host(base):
        return as_host
    return join(base, text)


def bare_host(url: str) -> str:
    """The host and any port, without `www.`."""
    return split_origin(url)[0].partition("//")[2].removeprefix("www.")
