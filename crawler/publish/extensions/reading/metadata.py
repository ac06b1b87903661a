"""What a page says about itself in meta tags and JSON-LD, each read once and only if asked for."""

import html
import re
from functools import cached_property

from selectolax.lexbor import LexborHTMLParser

from crawler.page import json_ld
from crawler.page.dates import parse_date
from crawler.page.images import is_template
from crawler.page.json_ld import Entity
from crawler.page.parsed import ParsedPage
from crawler.settings.extensions import LANGUAGE
from crawler.urls.identity import join
from sitemap_writer.escaping import clean_text
from sitemap_writer.limits import MAX_URL_LENGTH, MAX_VIDEO_DESCRIPTION

# One more than any field takes, so that the writer still sees that it has to cut.
_MAX_TEXT = MAX_VIDEO_DESCRIPTION + 1
_YEAR_2200 = 7_258_118_400
# What stands under these keys is on other pages.
_ELSEWHERE = frozenset({"itemListElement", "blogPost", "isBasedOn", "citation", "isRelatedTo"})


class Metadata:
    """One page's meta tags and JSON-LD. What is absent or malformed reads as empty."""

    def __init__(self, page: ParsedPage, tree: LexborHTMLParser) -> None:
        self._page = page
        self.tree = tree

    def meta(self, *names: str) -> str:
        """The content of the first of these meta tags that the page has."""
        return next((clean_text(self._metas[name]) for name in names if name in self._metas), "")

    @cached_property
    def title(self) -> str:
        node = self.tree.css_first("title")
        return plain(self.meta("og:title") or (node.text() if node else ""))

    @cached_property
    def description(self) -> str:
        return plain(self.meta("og:description", "description"))

    @cached_property
    def language(self) -> str:
        attributes = self.tree.root.attributes if self.tree.root else {}
        return (
            language_code(attributes.get("lang") or attributes.get("xml:lang") or "")
            or language_code(self._page.response.headers.get("Content-Language", ""))
            or language_code(self.meta("og:locale"))
        )

    @cached_property
    def entities(self) -> list[Entity]:
        """Every JSON-LD object that is about this page or a part of it, outer ones first."""
        blocks = json_ld.blocks(self.tree.tags("script"))
        return [entity for block in blocks for entity in json_ld.all_entities(block, _ELSEWHERE)]

    def of_type(self, *endings: str) -> list[Entity]:
        return [
            entity
            for entity in self.entities
            if any(str(name).endswith(endings) for name in json_ld.values(entity, "@type"))
        ]

    def value(self, entity: Entity, key: str, *inner_keys: str) -> str:
        """A property as text, be it a string, a list, an object or a reference to one."""
        for item in json_ld.values(entity, key):
            found = item
            if isinstance(item, dict):
                whole = self._by_id.get(str(item.get("@id")), {}) | item
                found = next((whole[k] for k in (*inner_keys, "@value") if k in whole), None)
            if isinstance(found, str | int | float) and (text := clean_text(str(found))):
                return text
        return ""

    @cached_property
    def _by_id(self) -> dict[str, Entity]:
        return {str(each["@id"]): each for each in self.entities if "@id" in each and len(each) > 2}

    @cached_property
    def _metas(self) -> dict[str, str]:
        found: dict[str, str] = {}
        for node in self.tree.tags("meta"):
            attributes = node.attributes
            name = attributes.get("property") or attributes.get("name")
            if name and (content := (attributes.get("content") or "").strip()):
                found.setdefault(name.strip().lower(), content)
        return found


def media_url(page: ParsedPage, address: str | None) -> str:
    """The public URL of a file, or "". Unlike a page's, it keeps its whole query."""
    address = (address or "").strip()
    if not address or address.startswith("#") or len(address) > 2 * MAX_URL_LENGTH:
        return ""
    if is_template(address):
        return ""
    if "?" not in address:
        return page.resolve(address)
    whole = join(page.base, address, page.encoding) or ""
    path, mark, query = whole.partition("#")[0].partition("?")
    url = page.resolve(path) if path else ""
    return url and url + mark + query


def plain(text: str) -> str:
    return clean_text(text)[:_MAX_TEXT]


def unescaped(text: str) -> str:
    """Templates put entities into JSON-LD, where no parser resolves them."""
    return plain(html.unescape(text[: 2 * _MAX_TEXT]))


def moment(text: str) -> int | None:
    seconds = parse_date(text) if text else None
    return seconds if seconds and 0 < seconds < _YEAR_2200 else None


def language_code(text: str) -> str:
    return text.strip().replace("_", "-") if re.fullmatch(LANGUAGE, text.strip()) else ""
