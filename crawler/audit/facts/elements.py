"""Reading a page's titles, headings, metadata and assets."""

import re
from collections.abc import Iterable
from functools import cached_property

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.audit.facts.anchors import WrittenLink
from crawler.audit.facts.images import is_fallback, needs_no_alt, note_faults
from crawler.audit.facts.model import AssetKind, Embed, PageFacts
from crawler.page.content.nodes import ancestors
from crawler.page.headers import parse_links
from crawler.page.images import image_address, is_template, srcset_addresses
from crawler.page.markup import (
    Attributes,
    is_canonical,
    leads_to_page,
    relations,
    shadow_roots,
    shown_tags,
)
from crawler.page.parsed import ParsedPage
from crawler.page.tags import Tags

_PERMALINK_SIGNS = "¶🔗\u200b \t\r\n"
_MAX_TEXT = 1_001  # just past the longest length that a threshold can be set to
_MAX_OF_A_KIND = 20
_MAX_EMBEDS = 5_000
_LINK_TAGS = ("a", "area", "iframe")
_PAGING = frozenset({"next", "prev", "previous"})
_RUNS = re.compile(r"(?i)\s*(|module|(text|application)/(x-)?(java|ecma)script.*)\s*").fullmatch


class Elements(dict[str, list[LexborNode]]):
    """A page's elements by tag name. The tree is searched once for a tag, however many ask."""

    def __init__(self, tree: LexborHTMLParser) -> None:
        self.tree = tree
        self._tags = Tags(tree)
        self._roots = shadow_roots(self._tags)

    def __missing__(self, tag: str) -> list[LexborNode]:
        roots = self._roots if tag in _LINK_TAGS else []
        return self.setdefault(tag, shown_tags(self._tags, roots, tag))

    @cached_property
    def metas(self) -> dict[str, str]:
        """The first content of each meta name, property or http-equiv, in lower case."""
        metas: dict[str, str] = {}
        for node in self["meta"]:
            attributes = node.attributes
            for key in ("name", "property", "http-equiv"):
                if (name := attributes.get(key)) and not metas.get(name := name.strip().lower()):
                    metas[name] = (attributes.get("content") or "").strip()
        return metas

    @cached_property
    def text(self) -> str:
        """That of the body, with its scripts and styles."""
        return self.tree.body.text_lexbor() if self.tree.body else ""


def first_texts(texts: Iterable[str | None]) -> tuple[str, ...]:
    """Bounded in number and length, so fit to store. An empty one is as good as none."""
    return tuple(filter(None, map(_tidy, texts)))[:_MAX_OF_A_KIND]


def header_alternates(page: ParsedPage) -> tuple[tuple[str, str], ...]:
    return tuple(
        (parameters["hreflang"] or "", url)
        for value in page.response.headers.getall("Link", ())
        for address, parameters in parse_links(value)
        if _is_alternate(parameters) and (url := page.resolver.resolve(page.url, address))
    )


class ElementReader:
    """Reads the facts that several checks, the exports and the report share, from one page."""

    def __init__(self, page: ParsedPage, facts: PageFacts) -> None:
        self._page = page
        self._facts = facts
        self._details = facts.details
        self._embeds: dict[tuple[object, ...], Embed] = {}
        self._links: list[WrittenLink] = []
        self._alternates: list[tuple[str, str]] = []
        self._insecure: dict[str, None] = {}

    def read(self, elements: Elements) -> list[WrittenLink]:
        """Fills in the facts, and returns the links that are not anchors."""
        page, details, tree = self._page, self._details, elements.tree
        for tag, read in _READERS.items():
            for node in elements[tag]:
                read(self, node)
        if tree.root is not None:
            root = tree.root.attributes
            details.language = _tidy(root.get("lang") or root.get("xml:lang"))
        details.language = details.language or _tidy(
            ascii(page.response.headers.get("Content-Language", ""))[1:-1]
        )
        details.hreflang = tuple(dict.fromkeys((*details.hreflang, *self._alternates)))
        details.insecure = tuple(self._insecure)
        self._facts.embeds = list(self._embeds.values())[:_MAX_EMBEDS]
        return self._links

    def _title(self, node: LexborNode) -> None:
        parent = node.parent
        is_in_head = parent is not None and parent.tag == "head"
        if is_in_head or not any(up.tag in ("svg", "math") for up in ancestors(node)):
            self._details.titles = _with(self._details.titles, node.text_lexbor())

    def _meta(self, node: LexborNode) -> None:
        attributes = node.attributes
        if (attributes.get("name") or "").strip().lower() == "description":
            details = self._details
            details.descriptions = _with(details.descriptions, attributes.get("content"))

    def _h1(self, node: LexborNode) -> None:
        text = node.text_lexbor()
        if not text.strip() and (image := node.css_first("img[alt]")):
            text = image.attributes["alt"] or ""
        self._details.h1s = _with(self._details.h1s, text.rstrip(_PERMALINK_SIGNS))

    def _h2(self, node: LexborNode) -> None:
        self._details.h2s = _with(self._details.h2s, node.text_lexbor().rstrip(_PERMALINK_SIGNS))

    def _link(self, node: LexborNode) -> None:
        attributes = node.attributes
        if not (href := attributes.get("href")):
            return
        names = relations(attributes)
        if "stylesheet" in names:
            self._embed(href, AssetKind.STYLE)
        elif is_canonical(attributes):
            return
        elif _is_alternate(attributes):
            if url := self._page.resolve(href):
                self._alternates.append((_tidy(attributes["hreflang"]), url))
        elif not _PAGING.isdisjoint(names):
            self._links.append((node, attributes, ""))

    def _script(self, node: LexborNode) -> None:
        attributes = node.attributes
        if (source := attributes.get("src")) and _RUNS(attributes.get("type") or ""):
            self._embed(source, AssetKind.SCRIPT)

    def _image(self, node: LexborNode) -> None:
        attributes = node.attributes
        alt = _tidy(attributes["alt"]) if "alt" in attributes else None
        needs_alt = alt is None and not needs_no_alt(attributes)
        address = image_address(node)
        if url := address and self._load(address):
            self._keep(Embed(url, AssetKind.IMAGE, alt, needs_alt, is_fallback(node)))
            note_faults(node, attributes, url, alt, self._details)
        self._srcset(attributes, alt, is_beside_src=True)

    def _media(self, node: LexborNode) -> None:
        attributes = node.attributes
        self._srcset(attributes, None, is_beside_src=False)
        if poster := attributes.get("poster"):
            self._embed(poster, AssetKind.IMAGE)
        if source := attributes.get("src"):
            self._load(source)

    def _frame(self, node: LexborNode) -> None:
        if source := node.attributes.get("src"):
            self._load(source)
            self._links.append((node, {"href": source}, node.attributes.get("title") or ""))

    def _area(self, node: LexborNode) -> None:
        attributes = node.attributes
        self._links.append((node, attributes, attributes.get("alt") or ""))

    def _srcset(self, attributes: Attributes, alt: str | None, *, is_beside_src: bool) -> None:
        if candidates := attributes.get("srcset"):
            addresses = srcset_addresses(candidates)
            is_variant = is_beside_src or len(addresses) > 1
            for url in filter(None, map(self._load, addresses)):
                self._keep(Embed(url, AssetKind.IMAGE, alt, is_variant=is_variant))

    def _embed(self, address: str, kind: AssetKind) -> None:
        if url := self._load(address):
            self._keep(Embed(url, kind))

    def _keep(self, embed: Embed) -> None:
        key = embed.url, embed.kind, embed.alt, embed.needs_alt
        if not embed.is_variant or key not in self._embeds:
            self._embeds[key] = embed

    def _load(self, address: str) -> str:
        """The URL of something that the browser loads along with the page."""
        page = self._page
        if not address.strip() or address.startswith("data:") or is_template(address):
            return ""
        url = "".join(page.resolver.resolve_all(page.base, [address], page.encoding))
        if url.startswith("http:") and page.url.startswith("https:"):
            self._insecure[url] = None
        return url


_READERS = {
    "title": ElementReader._title,
    "meta": ElementReader._meta,
    "link": ElementReader._link,
    "script": ElementReader._script,
    "h1": ElementReader._h1,
    "h2": ElementReader._h2,
    "img": ElementReader._image,
    "area": ElementReader._area,
    **dict.fromkeys(("source", "video", "audio"), ElementReader._media),
    **dict.fromkeys(("iframe", "frame"), ElementReader._frame),
}


def _tidy(text: str | None) -> str:
    return " ".join(text.split())[:_MAX_TEXT] if text else ""


def _with(texts: tuple[str, ...], text: str | None) -> tuple[str, ...]:
    """An empty element is as good as none."""
    return (*texts, tidy) if len(texts) < _MAX_OF_A_KIND and (tidy := _tidy(text)) else texts


def _is_alternate(attributes: Attributes) -> bool:
    is_marked = "hreflang" in attributes and "alternate" in relations(attributes)
    return is_marked and leads_to_page(attributes)
