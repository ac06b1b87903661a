"""From the addresses that a user types to a site and its URLs."""

import re
from pathlib import Path

from crawler.errors import UsageError
from crawler.urls.identity import Cleaner, bare_host, split_origin, typed_url
from crawler.urls.site import Site
from sitemap_writer.hosts import starts_with_host

_clean = Cleaner()
_LOOKS_LIKE_PATH = re.compile(r"[./~\\]|[A-Za-z]:[\\/]")


def web_address(text: str, what: str) -> str:
    url = _clean(typed_url(text))
    if not url or _LOOKS_LIKE_PATH.match(text):
        shown = re.sub(r"[^/]*@", "", text)
        raise UsageError(f"{what}: {shown!r} is not a web address such as https://example.com.")
    return url


def folder_address(text: str, what: str) -> str:
    """A web address that ends in a slash."""
    url = web_address(text, what).partition("?")[0]
    return url if url.endswith("/") else f"{url}/"


def first_address(text: str, public_url: str | None) -> tuple[Site, str]:
    """The site, and the public address at which its crawl starts."""
    public = folder_address(public_url, "--public-url") if public_url else None
    if _names_folder(text, is_expected=public is not None):
        if public is None:
            raise UsageError(
                f"{text} is a folder. Say where it is published, as in --public-url"
                " https://example.com."
            )
        return Site(public, folder=Path(text).expanduser().resolve()), public
    url = web_address(text, "The site")
    origin, target = split_origin(url)
    if public is None:
        return Site(f"{origin}/"), url
    # A copy may serve the public site's subfolder under the same path, or at its root.
    prefix = split_origin(public)[1]
    if target == prefix[:-1]:
        url, target = f"{url}/", prefix
    copy = origin + (prefix if target.startswith(prefix) else "/")
    site = Site(public, copy=None if copy == public else copy)
    return site, site.to_public(url)


def _names_folder(text: str, *, is_expected: bool) -> bool:
    if "://" in text or len(text) > 255:
        return False
    path = Path(text).expanduser() if text.startswith("~/") else Path(text)
    if path.is_dir():
        # A folder named after the site, such as a mirror of it, does not hide the site.
        return is_expected or not starts_with_host(text)
    if path.is_file():
        raise UsageError(f"{text} is a file. To check the URLs in it, add --list.")
    if _LOOKS_LIKE_PATH.match(text):
        raise UsageError(f"There is no folder {text}. Give a site's address or its folder.")
    return False


def seed_url(text: str, site: Site | None) -> str:
    base = site.base if site else None
    if site and site.copy and text.lower().startswith(bare_host(site.copy)):
        base = site.copy
    url = _clean(typed_url(text, base))
    if not url:
        raise UsageError(f"The seed {text!r} is neither a web address nor a path such as /offers/.")
    return site.to_public(url) if site else url
