"""What a page's HTML says about links and indexing, with addresses still as written."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.model import Directive
from crawler.page.tags import Tags

_ROBOTS_META = re.compile(r"robots|[\w-]*bot[\w-]*|yandex\w*|sitecomb").fullmatch
_SELF_CLOSED = re.compile(rb"(?i)<(script|style|title|textarea|iframe)(\s[^<>]*?)?/>")
_FOLLOWED_RELATIONS = frozenset({"canonical", "next", "prev", "previous"})
_VOIDS_A_CANONICAL = ("hreflang", "lang", "media", "type")
SVG_HREF = "xlink:href"  # as drawing programs write an inline SVG's links

Attributes = Mapping[str, str | None]


@dataclass(slots=True)
class Markup:
    base: str | None = None
    sitemap: str = ""
    hrefs: list[str] = field(default_factory=list)
    nofollow_hrefs: list[str] = field(default_factory=list)
    directives: list[Directive] = field(default_factory=list)
    canonicals: list[str] = field(default_factory=list)
    alternates: list[str] = field(default_factory=list)  # by hreflang
    refreshes: list[str] = field(default_factory=list)


def close_empty_elements(xhtml: bytes) -> bytes:
    """To an HTML parser, XHTML's `<script/>` would swallow the rest of the page."""
    return _SELF_CLOSED.sub(rb"<\1\2></\1>", xhtml)


def relations(attributes: Attributes) -> list[str]:
    return (attributes.get("rel") or "").lower().replace(",", " ").split()


def is_canonical(attributes: Attributes) -> bool:
    return "canonical" in relations(attributes) and not any(
        name in attributes for name in _VOIDS_A_CANONICAL
    )


def leads_to_page(attributes: Attributes) -> bool:
    """Whether a link element or Link header names a page, rather than an asset or a feed."""
    names = relations(attributes)
    if "alternate" in names and "hreflang" in attributes:
        return "xml" not in (attributes.get("type") or "").replace("xhtml+xml", "")
    return not _FOLLOWED_RELATIONS.isdisjoint(names)


def head_links(tree: LexborHTMLParser, html: bytes, nodes: list[LexborNode]) -> list[Attributes]:
    """Those of the link elements `nodes` that a browser running scripts finds in the head."""
    if not all(map(_is_in_head, nodes)) and tree.tags("noscript"):
        # Without scripts, a tracking pixel in noscript ends the head early.
        wanted = [node.attributes for node in nodes]
        scripted = LexborHTMLParser(html, scripting=True).tags("link")
        nodes = [node for node in scripted if node.attributes in wanted]
    return [node.attributes for node in nodes if _is_in_head(node)]


def _is_in_head(node: LexborNode) -> bool:
    parent = node.parent
    return parent is not None and parent.tag == "head"


def shadow_roots(tags: Tags) -> list[LexborNode]:
    """The contents of those templates that a browser shows without any script."""
    roots = []
    templates = tags["template"].copy()
    for template in templates:  # grows by those inside a root
        if (template.attributes.get("shadowrootmode") or "").lower() in ("open", "closed"):
            roots.append(root := template.template_fragments()[0])
            templates += root.css("template")
    return roots


def shown_tags(tags: Tags, roots: list[LexborNode], tag: str) -> list[LexborNode]:
    """The elements of one name, in the page and in its shadow `roots`."""
    return tags[tag] + [node for root in roots for node in root.css(tag)]


def read_markup(tags: Tags, html: bytes) -> Markup:
    markup = Markup()
    roots = shadow_roots(tags)
    _read_anchors(shown_tags(tags, roots, "a") + shown_tags(tags, roots, "area"), markup)
    frames = tags["frame"] if tags.tree.body is None else []
    for node in shown_tags(tags, roots, "iframe") + frames:
        if source := node.attributes.get("src"):
            markup.hrefs.append(source)
    bases = (node.attributes for node in tags["base"])
    markup.base = next((base["href"] or "" for base in bases if "href" in base), None)
    _read_link_elements(tags, html, markup)
    for node in tags["meta"]:
        _read_meta(node.attributes, markup)
    if markup.refreshes and tags["noscript"]:
        scripted = Markup()
        for node in LexborHTMLParser(html, scripting=True).tags("meta"):
            _read_meta(node.attributes, scripted)
        markup.refreshes = scripted.refreshes
    return markup


def _read_anchors(nodes: list[LexborNode], markup: Markup) -> None:
    for node in nodes:
        attributes = node.attributes
        if href := attributes.get("href") or attributes.get(SVG_HREF):
            if "rel" in attributes and "nofollow" in relations(attributes):
                markup.nofollow_hrefs.append(href)
            else:
                markup.hrefs.append(href)


def _read_link_elements(tags: Tags, html: bytes, markup: Markup) -> None:
    canonicals = []
    for node in tags["link"]:
        attributes = node.attributes
        if (href := attributes.get("href")) and leads_to_page(attributes):
            markup.hrefs.append(href)
            if is_canonical(attributes):
                canonicals.append(node)
            elif "hreflang" in attributes:
                markup.alternates.append(href)
        elif href and attributes.get("rel") == "sitemap":
            markup.sitemap = href
    if canonicals:
        markup.canonicals = [link["href"] or "" for link in head_links(tags.tree, html, canonicals)]


def _read_meta(attributes: Attributes, markup: Markup) -> None:
    content = attributes.get("content")
    if not content:
        return
    if _ROBOTS_META(name := (attributes.get("name") or "").strip().lower()):
        markup.directives.append(Directive(name, content[:500]))
    elif (attributes.get("http-equiv") or "").strip().lower() == "refresh":
        markup.refreshes.append(content)
