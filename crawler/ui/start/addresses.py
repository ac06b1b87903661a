"""A site's address, as people type it and as the page may show it."""

import re
from contextlib import suppress

from crawler.errors import UsageError
from crawler.settings.address import web_address
from crawler.settings.crawl import Start
from crawler.urls.identity import split_origin
from crawler.urls.readable import readable_url
from sitemap_writer.hosts import starts_with_host

_LONGEST = 2048
_PARTS = re.compile(r"(?is)(https?\s*:\s*//\s*)?([^/?#]*@)?([^/?#]*)(.*)")
_LOGIN = re.compile(r"(?<=://)[^/?#]*@")


def mended(typed: str) -> str:
    """Without the spaces that a phone's keyboard or a paste leaves around the host's parts."""
    parts = _PARTS.match(typed.strip(" \t\r\n\u00a0\u200b\ufeff\"'<>„“”«»"))
    scheme, login, host, rest = parts.groups("") if parts else ("",) * 4
    return "".join(scheme.split()) + login + ".".join(map(str.strip, host.split("."))) + rest


def site_address(typed: str) -> str:
    """Always http or https, so that no config takes it for a folder. It holds no login."""
    if not typed.strip():
        raise UsageError("Type the site's address, such as example.com.")
    if len(typed) > _LONGEST:
        raise UsageError(f"An address can have at most {_LONGEST:,} characters.")
    text = mended(typed)
    with suppress(UsageError, UnicodeError):
        url = web_address(text, "The site")
        host = split_origin(url)[0].partition("//")[2]
        # A name with no dot is more likely a slip than an intranet's, unless it has its scheme.
        is_meant = re.match(r"(?i)https?://(?!https?\b)", text) and re.fullmatch(r"[\w.:-]+", host)
        if is_meant or (starts_with_host(f"{host}/") and not text.isdigit()):
            return url
    raise UsageError("That is not a web address. Type one such as example.com.")


def editable_address(start: Start) -> str | None:
    """None where a folder or a list stands for the site, which only the file can say."""
    if start.list or (start.seeds and not start.url):
        return None
    if not start.url:
        return ""
    try:
        return web_address(start.url[0], "The site")
    except UsageError:
        return None if start.public_url else ""


def without_login(text: str) -> str:
    return _LOGIN.sub("", text)


def shown_address(text: str) -> str:
    """Of an address or a path. It may lack its scheme, and its password may hold a slash."""
    head, _, tail = (text := without_login(text)).rpartition("@")
    login = re.match(r"(\w+://)?(?!\w+://)[^/]*?:(?!\d+/)", head)
    return (login[1] or "") + tail if login else text


def site_label(url: str) -> str:
    return split_origin(readable_url(url))[0].partition("//")[2]
