"""A page's own images: one address for each, without what is plainly boilerplate."""

import re
from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.page.images import is_template
from crawler.page.markup import Attributes
from crawler.page.parsed import ParsedPage
from crawler.publish.extensions.reading.metadata import media_url
from sitemap_writer.limits import MAX_IMAGES_PER_URL

_LAZY_SOURCES = ("data-src", "data-lazy-src", "data-original", "data-lazy")
_LAZY_SETS = ("data-srcset", "data-lazy-srcset")
_LARGEST_ICON = 48
_MAX_SOURCES = 20
_MAX_HEADERS = 5
# Spelt out, since lexbor misses nested images with `:is(nav, footer) img`.
_IN_BOILERPLATE = (
    "nav img, footer img, button img, [role=navigation] img, [role=contentinfo] img,"
    " [role=banner] img, .logo img, #logo img, .site-logo img, .navbar-brand img,"
    " a[rel~=home] img, a[href='/'] img"
)
_LEADS = "main header img, article header img, section header img"
_BOILERPLATE_CLASS = re.compile(r"(?i)(?:^|[\s_-])(?:logo|icon|avatar|emoji)(?:$|\s)").search
_HIDDEN = re.compile(r"(?i)display:\s*none|visibility:\s*hidden|left:\s*-\d{4}").search
# The whole name, since hoodie-with-logo.jpg is a product.
_BOILERPLATE_FILE = re.compile(
    r"""(?ix) /(?:fav)?icons?/ | \.ico$
    | /(?:(?:site|header|footer|main|lazy)[-_])?
      (?:logo|(?:fav)?icon|sprites?|spacer|pixel|blank|transparent|placeholder|spinner|loading|1x1)
      (?:[-_@.]?(?:[\dx]{1,9}+|dark|light|white|black|small|large)){0,3}\.\w+$"""
).search
_CANDIDATE = re.compile(r"[\s,]*+(\S++)(?:(?<=,)|([^,]*+))")
_SIZE = re.compile(r"\s*(\d{1,9}(?:\.\d{1,9})?)(?:px|[wx])?\s*").fullmatch


def read_images(page: ParsedPage, tree: LexborHTMLParser) -> tuple[str, ...]:
    nodes = tree.tags("img")
    if not nodes:
        return ()
    boilerplate = _boilerplate(tree)
    found: dict[str, None] = {}
    for node in nodes:
        attributes = node.attributes
        if node.mem_id in boilerplate or _is_decoration(attributes):
            continue
        for address in _addresses(node, attributes):
            url = media_url(page, address)
            if url and url != page.url and not _BOILERPLATE_FILE(url.partition("?")[0]):
                found[url] = None
                break
        if len(found) == MAX_IMAGES_PER_URL:
            break
    return tuple(found)


def _boilerplate(tree: LexborHTMLParser) -> set[int]:
    found = {node.mem_id for node in tree.css(_IN_BOILERPLATE)}
    if in_headers := {node.mem_id for node in tree.css("header img")}:
        # The header of an article, or one with the page's heading, holds its lead picture.
        leads = tree.css(_LEADS)
        for header in tree.tags("header")[:_MAX_HEADERS]:
            if header.css_first("h1"):
                leads += header.css("img")
        found |= in_headers - {node.mem_id for node in leads}
    return found


def _is_decoration(attributes: Attributes) -> bool:
    if _BOILERPLATE_CLASS(f"{attributes.get('class')} {attributes.get('id')}"):
        return True
    # A gallery hides pictures too, but describes them.
    if not attributes.get("alt") and _HIDDEN(attributes.get("style") or ""):
        return True
    sizes = [_number(attributes.get(name) or "") for name in ("width", "height")]
    known = [size for size in sizes if size is not None]
    return bool(known) and (min(known) <= 2 or max(known) <= _LARGEST_ICON)


def _addresses(node: LexborNode, attributes: Attributes) -> Iterator[str | None]:
    """Best first. Where there are lazy-loading attributes, `src` holds a placeholder."""
    yield from map(attributes.get, _LAZY_SOURCES)
    yield from (_largest(attributes.get(name)) for name in _LAZY_SETS)
    yield attributes.get("src")
    yield _largest(attributes.get("srcset"))
    if node.parent and node.parent.tag == "picture":
        for source in islice(node.parent.iter(), _MAX_SOURCES):
            yield from (_largest(source.attributes.get(name)) for name in (*_LAZY_SETS, "srcset"))


def _largest(srcset: str | None) -> str:
    """An address in a srcset may hold commas; only one at its end separates."""
    if not srcset:
        return ""
    written = _CANDIDATE.findall(srcset.strip(", \t\r\n\f"))
    candidates = [pair for pair in written if not is_template(pair[0])]
    address, _ = max(candidates, key=lambda pair: _number(pair[1]) or 1, default=("", ""))
    return str(address).rstrip(",")


def _number(text: str) -> float | None:
    return float(match[1]) if (match := _SIZE(text)) else None
