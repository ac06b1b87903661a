"""From what a log says was requested to a URL of the site, with no visitor's address in it."""

import ipaddress
import re
from functools import lru_cache
from urllib.parse import unquote

from crawler.store.database import Store
from crawler.store.notes import CrawlNote
from crawler.urls.identity import (
    SESSION_PARAMETERS,
    TRACKING_PARAMETERS,
    Cleaner,
    identity,
    join,
    split_origin,
    uniform_escapes,
)

# Resolving would leave it as it is, with one spelling, and it cannot hold an address.
_IS_PLAIN = re.compile(r"/[\w/~%-]*+(?:(?<!/)\.\w++)?(\?[\w&=,+/~%-]++)?", re.ASCII).fullmatch
_HAS_ODD_ESCAPE = re.compile(r"%(?![89A-F][0-9A-F]|20|2[BCF]|5[BD]|7C)").search
_IPV4 = re.compile(r"\d{1,3}(?:\.\d{1,3}){3}")
_MAY_HOLD_IPV4 = re.compile(r"\.\d+\.\d").search
_IPV6 = re.compile(r"(?i)[23f][0-9a-f]{3}(?:(?::|%3A)[0-9a-f]{0,4}){2,7}")
_WHOLE_URL = re.compile(r"(?i)https?://([^/]*)(.*)")
_NO_HOST = ("", "-", "_")
_REDIRECTS = (301, 302, 303, 307, 308)


class Targets:
    def __init__(self, store: Store, crawl: CrawlNote) -> None:
        self._store = store
        self._base = crawl.site
        self._origin = split_origin(crawl.site)[0]
        self._host = _host_name(self._origin.partition("//")[2])
        self._clean = Cleaner(crawl.stripped)
        names = (*TRACKING_PARAMETERS, *SESSION_PARAMETERS, *crawl.stripped)
        starts = "|".join(re.split(r"(?a)\W", name.lower())[0] for name in names)
        self._may_need_cleaning = re.compile(f"[?&](?:{starts})").search

    def on_site(self, host: str, target: str, status: int) -> str | None:
        """The target from its first slash, unless it was another host's."""
        if not target.startswith("/"):
            if not (whole := _WHOLE_URL.match(target)):
                return None
            host, target = whole[1], whole[2] or "/"
        if host in _NO_HOST or (name := _host_name(host)) == self._host:
            return target
        # A server may log one name for both forms. Where it tells them apart, one redirects.
        is_twin = name.removeprefix("www.") == self._host.removeprefix("www.")
        return target if is_twin and status not in _REDIRECTS else None

    def resolve(self, target: str) -> tuple[str, str | None, str] | None:
        """The URL's key, its spelling if that differs, and the target without addresses."""
        url = self._origin + target
        if (plain := _IS_PLAIN(target)) and not ("%" in target and _HAS_ODD_ESCAPE(target)):
            if plain[1] and self._may_need_cleaning(plain[1].lower()):
                url = self._clean(url)
            return (url, None, target) if url.startswith(self._base) else None
        url = self._clean(join(url, url))
        if not url.startswith(self._base):
            return None
        key, uniform = identity(url), uniform_escapes(target)
        masked = without_addresses(uniform)
        if masked != uniform and not self._store.value("SELECT 1 FROM urls WHERE key = ?", key):
            url = key = self._origin + without_addresses(split_origin(key)[1])
        return key, None if url == key else url, masked


@lru_cache(maxsize=1024)
def _host_name(host: str) -> str:
    """Behind a proxy, the logged port is not the public one."""
    return re.sub(r"\.?(:\d+)?$", "", host.lower())


def without_addresses(text: str) -> str:
    """A bot may follow a link that was made for a visitor, such as /geo?ip=192.0.2.7."""
    if _MAY_HOLD_IPV4(text):
        text = _IPV4.sub("0.0.0.0", text)
    return _IPV6.sub(_blank_ipv6, text) if ":" in text or "%3A" in text else text


def _blank_ipv6(match: re.Match[str]) -> str:
    try:
        ipaddress.IPv6Address(unquote(match[0]))
    except ValueError:
        return match[0]
    return "::"
