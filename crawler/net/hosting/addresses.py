"""The addresses that both files match requests by: `/news/*`, `/:year/:slug`, or a whole URL."""

import re
from unicodedata import normalize
from urllib.parse import quote

from crawler.urls.identity import identity, split_origin, uniform_escapes

_WHOLE_URL = re.compile(r"(?i)(https?)://([^/]+)(.*)")
_PLACEHOLDER = re.compile(r":([A-Za-z]\w*)", re.ASCII)
_WILDCARD = re.compile(r"(\*|:[A-Za-z]\w*)", re.ASCII)
_MAX_SPLATS = 2  # each further one multiplies the time that a match may take


def is_address(text: str) -> bool:
    return text.startswith("/") or _WHOLE_URL.match(text) is not None


def path_key(url: str) -> str:
    """What a URL is matched by: neither its query nor a final slash counts."""
    return split_origin(identity(url))[1].partition("?")[0].rstrip("/")


def fill(template: str, values: dict[str, str]) -> str:
    return _PLACEHOLDER.sub(lambda found: values.get(found[1], found[0]), template)


class Address:
    """Raises ValueError for one that no host would read."""

    def __init__(self, written: str) -> None:
        whole = _WHOLE_URL.match(written)
        scheme, host, path = whole.groups() if whole else ("", "", written)
        if not is_address(written):
            raise ValueError("an address must start with / or https://")
        if "?" in path:
            raise ValueError("the address to match cannot have a query")
        if written.count("*") > _MAX_SPLATS:
            raise ValueError("the address has too many *")
        self.scheme = scheme.lower()
        self._host = re.compile(_expression(host.lower(), "[^.]+")) if host else None
        path = normalize("NFC", path.partition("#")[0])
        path = uniform_escapes(re.sub(r"[^!-~]+", lambda found: quote(found[0]), path)).rstrip("/")
        self._names = [name.lstrip(":").replace("*", "splat") for name in _WILDCARD.findall(path)]
        self.key = None if self._names else path  # the one `path_key` that it can match
        self._path = None
        if path.endswith("/*"):  # which covers the folder itself
            self._path = re.compile(_expression(path[:-2], "[^/]+") + "(?:/(.*))?")
        elif self._names:
            self._path = re.compile(_expression(path, "[^/]+") + "/?")

    def match(self, url: str) -> dict[str, str] | None:
        """The values of the placeholders and the splat, if the host and the path match."""
        origin, target = split_origin(identity(url))
        if self._host and not self._host.fullmatch(origin.partition("//")[2]):
            return None
        path = target.partition("?")[0]
        if self._path is None:
            return {} if path.rstrip("/") == self.key else None
        found = self._path.fullmatch(path)
        return dict(zip(self._names, found.groups(""), strict=True)) if found else None


def _expression(text: str, placeholder: str) -> str:
    pieces = _WILDCARD.split(text)
    pieces[::2] = map(re.escape, pieces[::2])
    pieces[1::2] = ("(.*)" if each == "*" else f"({placeholder})" for each in pieces[1::2])
    return "".join(pieces)
