"""Takes the addresses out of a sitemap that an XML parser would refuse.

Hand-made generators print warnings before the root, leave `&` bare, double the root and die
halfway. A crawl checks every address anyway, so it wants them all, whatever is around them.
"""

import html
import io
import re
from collections.abc import Iterable, Iterator

from sitemap_writer.errors import SitemapError
from sitemap_writer.reading.addresses import resolve
from sitemap_writer.reading.listing import read_urls
from sitemap_writer.reading.rows import ReadContext, Row, quote
from sitemap_writer.reading.source import Source

_LONGEST_TOKEN = 2**14
_TOKEN = re.compile(
    r"""<(?P<prefix>(?:[\w-]{1,30}:)?)(?:
            (?P<entry>url|sitemap)(?=[\s>])
          | loc(?:\s[^<>]{0,200})?>\s*+(?:<!\[CDATA\[(?P<raw>[^<>]*?)]]>\s*|(?P<text>[^<]*+))</
        )
      | (?P<end></(?:[\w-]{1,30}:)?(?:urlset|sitemapindex))
      | (?P<comment><!--|-->)""",
    re.VERBOSE | re.IGNORECASE,
)
# With its semicolon only: `&copy=1` is a parameter.
_REFERENCE = re.compile(r"&(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[\da-fA-F]{1,6});")


def salvage_urls(data: bytes, name: str, base: str) -> Iterator[Row]:
    """The URLs in a sitemap of any format, without their details.

    SitemapError comes for a file that is no sitemap, and after the last URL of one that is cut
    off or lists something else.
    """
    source = Source(io.BytesIO(data), name)
    found = False
    unusable = ""
    if source.shape != "zip":
        context = ReadContext(name, base, None, False, None)
        for text, is_sitemap in _locations(source.decoder.blocks(), name):
            found = True
            if isinstance(url := resolve(text, 0, context), str):
                yield Row(url, 0, is_sitemap=is_sitemap)
            else:
                unusable = unusable or text
    if unusable:
        raise SitemapError(f"{name} lists {quote(unusable)}, which is no URL.")
    if not found:
        if not source.head.strip():
            raise SitemapError(f"{name} is empty.")
        yield from read_urls(io.BytesIO(data), name=name, base=base)


def _locations(blocks: Iterable[str], name: str) -> Iterator[tuple[str, bool]]:
    """Each entry's address, and whether it is that of a sitemap."""
    entry: re.Match[str] | None = None
    is_open = is_in_comment = False
    for token in _tokens(blocks):
        if token["comment"]:
            is_in_comment = token["comment"] == "<!--"
        elif is_in_comment:
            continue
        elif token["entry"]:
            entry = token
        elif token["end"]:
            is_open = False
        elif entry and token["prefix"] == entry["prefix"]:  # and so no image:loc
            text = token["raw"] or _REFERENCE.sub(
                lambda m: html.unescape(m[0]), token["text"] or ""
            )
            yield text.strip(), entry["entry"].lower() == "sitemap"
            entry, is_open = None, True
    if is_open:
        raise SitemapError(f"{name} is cut short. The addresses up to the break were read.")


def _tokens(blocks: Iterable[str]) -> Iterator[re.Match[str]]:
    rest = ""
    for block in blocks:
        text, end = rest + block, 0
        for token in _TOKEN.finditer(text):
            end = token.end()
            yield token
        rest = text[end:][-_LONGEST_TOKEN:]
