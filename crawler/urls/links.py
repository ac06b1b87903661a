"""Turning a page's hrefs into clean public URLs, resolving each distinct one only once."""

import re
from collections.abc import Collection

from crawler.memo import Memo
from crawler.urls.identity import Cleaner, join, split_origin
from crawler.urls.site import Site

_CACHE_ENTRIES = 50_000
_LONGEST_CACHED = 300
_IGNORES_PATH = re.compile(r"/|https?://|mailto:|tel:|javascript:").match
_IGNORES_FILE_NAME = re.compile(r"[\w.%-]").match
# Paths that resolving and cleaning would leave exactly as they are.
_PLAIN_STEPS = r"[\w~-][\w.~-]*+(?:/[\w~-][\w.~-]*+)*+/?"
_IS_PLAIN_PATH = re.compile(f"/{_PLAIN_STEPS}", re.ASCII).fullmatch
_IS_PLAIN_RELATIVE = re.compile(rf"((?:\.\./)*+)({_PLAIN_STEPS})", re.ASCII).fullmatch


class LinkResolver:
    """Resolves hrefs as a browser does. Its bounded caches change the speed, never the URL."""

    def __init__(self, site: Site, strip_parameters: Collection[str] = ()) -> None:
        self._site = site
        self._origin = site.origin
        self._clean = Cleaner(strip_parameters)
        self._page = "", "", ""  # the base, folder and encoding of the page in hand
        self._site_wide = Memo(self._learn)
        self._folders: dict[str, dict[str, str]] = {}  # the relative links of each
        self._in_folder: dict[str, str] = {}
        self._relative_count = 0

    def resolve(self, base: str, href: str, encoding: str = "utf-8") -> str:
        """Empty unless the link is a valid http or https one."""
        if _IS_PLAIN_PATH(href) and self._site.owns(base):
            return self._origin + href
        return self._site.to_public(self._clean(join(base, href, encoding)))

    def resolve_all(self, base: str, hrefs: list[str], encoding: str) -> tuple[str, ...]:
        """The distinct URLs, in the page's order."""
        if self._site.owns(base):
            origin, target = split_origin(base)
            folder = origin + target.partition("?")[0].rpartition("/")[0]
            if self._relative_count + len(self._folders) >= _CACHE_ENTRIES:
                self._folders.clear()
                self._relative_count = 0
            self._page = base, folder, encoding
            self._in_folder = self._folders.setdefault(folder, {})
            urls = dict.fromkeys(map(self._site_wide.__getitem__, hrefs))
        else:
            urls = dict.fromkeys(self.resolve(base, href, encoding) for href in hrefs)
        urls.pop("", None)
        return tuple(urls)

    def _learn(self, href: str) -> str:
        path = href.partition("#")[0]
        if url := self._in_folder.get(path):
            return url
        if href and not path:
            return ""  # a place on the page, not a way to it
        base, folder, encoding = self._page
        if not href.isascii() or len(href) > _LONGEST_CACHED:
            return self.resolve(base, href, encoding)
        if _IGNORES_PATH(href):
            if len(self._site_wide) >= _CACHE_ENTRIES:
                self._site_wide.clear()
            url = self._site_wide[href] = self.resolve(base, href)
            return url
        if (plain := _IS_PLAIN_RELATIVE(path)) and ";" not in folder:
            ups = min(len(plain[1]) // 3, folder.count("/") - 2)
            url = f"{folder.rsplit('/', ups)[0]}/{plain[2]}"
        else:
            url = self.resolve(base, href)
            # A last space counts only in front of a fragment.
            if not _IGNORES_FILE_NAME(path) or ":" in path or path[-1] <= " ":
                return url
        self._in_folder[path] = url
        self._relative_count += 1
        return url
