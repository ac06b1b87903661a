"""A page's links with their text and rel, and the places on pages that they name."""

import re
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.extras.audit import Anchors, PageFacts
from crawler.page.parsed import ParsedPage

_MAX_TEXT = 300
# Routes and state that scripts read, text fragments, and the top, which every page has.
_IS_NO_PLACE = re.compile(r"(?i)[!/?]|.*[=&]|(top|0|_)?$").match
_LEADS_NOWHERE = ("mailto:", "tel:", "javascript:")

Written = tuple[str, str, str]  # href, text and rel


def read_anchors(
    page: ParsedPage,
    tree: LexborHTMLParser,
    other_links: list[Written],
    targets: tuple[str, ...],
    facts: PageFacts,
) -> None:
    """Fills in `facts`. `targets` are the page's links as its record lists them."""
    written, places = _written_links(tree)
    written += other_links
    places += [node.id or "" for node in tree.css("[id]")]
    position_of = _positions(page, written, targets)
    positions: list[int] = []
    texts, rels, fragments, own_fragments = [], {}, {}, {}
    for href, text, rel in written:
        position = position_of.get(href)
        if position is None:
            address, _, fragment = href.strip().partition("#")
            position = position_of.get(address)
            if fragment := _place_named(fragment):
                if position is not None:
                    fragments[position, fragment] = True
                elif not address and page.base == page.url:
                    own_fragments[fragment] = True
            if position is None:
                continue
        if rel:
            rels[len(positions)] = rel
        positions.append(position)
        texts.append(text if len(text) <= _MAX_TEXT else " ".join(text.split())[:_MAX_TEXT])
    facts.anchors = Anchors(positions, "\0".join(texts), rels, list(fragments))
    facts.places = "\0".join(places)
    if own_fragments:
        known = set(places)
        facts.dead_fragments = [each for each in own_fragments if not has_place(known, each)]


def has_place(places: set[str], fragment: str) -> bool:
    """As a browser looks for it: as written, then decoded."""
    return fragment in places or unquote(fragment) in places


def _place_named(fragment: str) -> str:
    fragment = fragment.partition(":~:")[0]
    return "" if _IS_NO_PLACE(fragment) else fragment


def _written_links(tree: LexborHTMLParser) -> tuple[list[Written], list[str]]:
    """The anchors that link, and the names of those that mark a place."""
    written, names = [], []
    for node in tree.tags("a"):
        attributes = node.attributes
        href, rel = attributes.get("href"), ""
        if len(attributes) > 1 or not href:
            if name := attributes.get("name"):
                names.append(name)
            if not href:
                continue
            if "rel" in attributes:
                rel = " ".join((attributes["rel"] or "").lower().replace(",", " ").split())
        text = node.text_lexbor()
        if not text or text.isspace():
            text = attributes.get("aria-label") or _alt_inside(node)
        written.append((href, text, rel))
    return written, names


def _alt_inside(anchor: LexborNode) -> str:
    for node in anchor.traverse():
        if node.tag == "img":
            return node.attributes.get("alt") or ""
    return ""


def _positions(page: ParsedPage, links: list[Written], targets: tuple[str, ...]) -> dict[str, int]:
    """Where each address, less its fragment, stands in `targets`."""
    distinct = {href.partition("#")[0].strip() if "#" in href else href for href, _, _ in links}
    addresses = [each for each in distinct if each and not each.startswith(_LEADS_NOWHERE)]
    resolve, base, encoding = page.resolver.resolve_all, page.base, page.encoding
    urls = resolve(base, addresses, encoding)
    if len(urls) < len(addresses):  # some are invalid or lead to one URL, so they do not pair up
        urls = tuple("".join(resolve(base, [address], encoding)) for address in addresses)
    position = dict(zip(targets, range(len(targets)), strict=True))
    return {
        address: position[url]
        for address, url in zip(addresses, urls, strict=True)
        if url in position
    }
