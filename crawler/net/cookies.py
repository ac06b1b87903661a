"""The cookies of one visit to a site."""

from collections.abc import Iterable

import aiohttp
from multidict import MultiMapping
from yarl import URL

Cookie = tuple[str, str]  # the URL that answered, and its Set-Cookie header


def cookies_in(source: str, headers: MultiMapping[str]) -> list[Cookie]:
    return [(source, header) for header in headers.getall("Set-Cookie", ()) if header.isascii()]


class Jar:
    """Gives back each cookie exactly as it was set, within its domain, path and lifetime.

    Most jars last for one request, so nothing is parsed until a second one needs it.
    """

    __slots__ = ("_parsed", "_unparsed")

    def __init__(self, cookies: Iterable[Cookie] = ()) -> None:
        self._unparsed = [*cookies]
        self._parsed: aiohttp.CookieJar | None = None

    def __bool__(self) -> bool:
        """Whether it was ever given a cookie."""
        return bool(self._unparsed) or self._parsed is not None

    def add(self, cookies: Iterable[Cookie]) -> None:
        self._unparsed += cookies

    def pairs(self, url: URL) -> dict[str, str]:
        """The names and values that a request for `url` carries."""
        return {name: each.coded_value for name, each in self._parse().filter_cookies(url).items()}

    def for_scripts(self, source: str) -> list[str]:
        """Those that a script on this page may read, as Set-Cookie values."""
        hidden = {morsel.key for morsel in self._parse() if morsel["httponly"]}
        sent = self.pairs(URL(source, encoded=True))
        return [f"{name}={value}; Path=/" for name, value in sent.items() if name not in hidden]

    def _parse(self) -> aiohttp.CookieJar:
        if self._parsed is None:  # sites on an IP address set cookies too
            self._parsed = aiohttp.CookieJar(unsafe=True, quote_cookie=False)
        for source, header in self._unparsed:
            self._parsed.update_cookies_from_headers([header], URL(source, encoded=True))
        self._unparsed.clear()
        return self._parsed


class RecordingJar(Jar):
    """Also lists what it was given, to fill other jars with."""

    __slots__ = ("received",)

    def __init__(self) -> None:
        super().__init__()
        self.received: list[Cookie] = []

    def add(self, cookies: Iterable[Cookie]) -> None:
        cookies = [*cookies]
        super().add(cookies)
        self.received += cookies


def cookie_header(given: str, pairs: dict[str, str], *, replaces_given: bool) -> str:
    """Joins a Cookie header with the site's `pairs`, and names no cookie of theirs twice."""
    parts = [part for part in map(str.strip, given.split(";")) if part]
    if replaces_given:
        parts = [part for part in parts if part.partition("=")[0] not in pairs]
    taken = {part.partition("=")[0] for part in parts}
    return "; ".join([*parts, *(f"{k}={v}" for k, v in pairs.items() if k not in taken)])
