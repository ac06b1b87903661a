"""One spelling for the paths of URLs and of rules (RFC 9309, sections 2.2.2 and 2.2.3)."""

import re
import string
from urllib.parse import urlsplit

ROBOTS_PATH = "/robots.txt"

_UNRESERVED = frozenset(string.ascii_letters + string.digits + "-._~")
# `*` and `$` are absent: as plain characters they are spelt %2A and %24.
_KEPT = r"A-Za-z0-9\-._~:/?\[\]@!&'()+,;="
_RESPELT = re.compile(rf"%([0-9A-Fa-f]{{2}})|[^{_KEPT}%]+")
_PLAIN_URL = re.compile(rf"https?://[^/?#]*(/[{_KEPT}]*)")
_ANY_URL = re.compile(r"(?:[A-Za-z][A-Za-z0-9+.-]*://[^/?#]*)?([^#]*)")


def percent_encode(match: re.Match[str]) -> str:
    """Spell the matched text as `%XX` escapes; a byte that failed to decode stays that byte."""
    try:
        octets = match[0].encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:
        octets = match[0].encode("utf-8", "surrogatepass")
    return "%" + octets.hex("%").upper()


def path_of(url: str) -> str:
    """Return the path and query of a URL, as rules see them."""
    if plain := _PLAIN_URL.fullmatch(url):
        return plain[1]
    path = _RESPELT.sub(_respell, _ANY_URL.findall(url)[0])
    return path if path.startswith("/") else "/" + path


def pattern_of(value: str) -> str:
    """Return a rule's value in the spelling of `path_of`, keeping `*` and a final `$`."""
    anchor = "$" if value.endswith("$") else ""
    pieces = value.removesuffix("$").split("*")
    return "*".join(_RESPELT.sub(_respell, piece) for piece in pieces) + anchor


def is_absolute_url(value: str) -> bool:
    """Tell whether a value is a whole http(s) address that fits on a line of robots.txt."""
    if not value.isprintable() or " " in value or "#" in value:
        return False
    try:
        parts = urlsplit(value)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _respell(match: re.Match[str]) -> str:
    if not match[1]:
        return percent_encode(match)
    character = chr(int(match[1], 16))
    return character if character in _UNRESERVED else match[0].upper()
