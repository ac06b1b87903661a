"""A page's links with their text and rel, and the places on pages that they name.

A page has hundreds, so they are handled list by list, and only the odd ones one by one.
"""

import re
from itertools import compress, count
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.audit.facts.model import Anchors, PageFacts
from crawler.page.markup import SVG_HREF, Attributes, relations
from crawler.page.parsed import ParsedPage

_MAX_TEXT = 300
# Routes and state that scripts read, dummies, and the top, which every page has.
_IS_NO_PLACE = re.compile(r"(?i)[!/?]|.*[=&]|(top|0|_)?$").match
_LEADS_NOWHERE = ("mailto:", "tel:", "javascript:")

WrittenLink = tuple[Attributes, str]  # a link's href and rel, and its text


def read_anchors(
    page: ParsedPage,
    tree: LexborHTMLParser,
    nodes: list[LexborNode],
    other_links: list[WrittenLink],
    targets: tuple[str, ...],
    facts: PageFacts,
) -> None:
    """Fills in `facts` from the anchors `nodes`. `targets` are the links in the page's record."""
    links: list[Attributes] = [node.attributes for node in nodes]
    places = [link["name"] or "" for link in links if "name" in link]
    places += [node.id or "" for node in tree.css("[id]")]
    links += [link for link, _ in other_links]
    texts = _texts(nodes) + [text for _, text in other_links]
    hrefs = [link.get("href") or link.get(SVG_HREF) or "" for link in links]
    position_of = _positions(page, hrefs, targets)
    fragments, own_fragments = [], []
    for href in dict.fromkeys([href for href in hrefs if "#" in href]):
        address, _, fragment = href.partition("#")
        fragment = _place_named(fragment)
        if address in position_of:
            position_of[href] = position_of[address]
            fragments.append((position_of[address], fragment))
        elif not address.strip() and page.base == page.url:
            own_fragments.append(fragment)

    kept = list(map(position_of.__contains__, hrefs))
    facts.anchors = Anchors(
        list(map(position_of.__getitem__, compress(hrefs, kept))),
        "\0".join(compress(texts, kept)),
        {n: " ".join(relations(a)) for n, a in enumerate(compress(links, kept)) if "rel" in a},
        [pair for pair in fragments if pair[1]],
    )
    facts.places = "\0".join(places)
    if any(own_fragments):
        known = {"", *places}
        facts.dead_fragments = [each for each in own_fragments if not has_place(known, each)]


def has_place(places: set[str], fragment: str) -> bool:
    """As a browser looks for it: as written, then decoded."""
    return fragment in places or unquote(fragment) in places


def _place_named(fragment: str) -> str:
    fragment = fragment.partition(":~:")[0].strip()  # what follows is text to highlight
    return "" if _IS_NO_PLACE(fragment) else fragment


def _texts(anchors: list[LexborNode]) -> list[str]:
    texts = list(map(str.strip, map(LexborNode.text_lexbor, anchors)))
    if not all(texts):
        texts = [text or _label(node) for text, node in zip(texts, anchors, strict=True)]
    if max(map(len, texts), default=0) > _MAX_TEXT:
        texts = [" ".join(text.split())[:_MAX_TEXT] for text in texts]
    return texts


def _label(anchor: LexborNode) -> str:
    if label := anchor.attributes.get("aria-label"):
        return label
    image = next((node for node in anchor.traverse() if node.tag == "img"), None)
    return (image and image.attributes.get("alt")) or ""


def _positions(page: ParsedPage, hrefs: list[str], targets: tuple[str, ...]) -> dict[str, int]:
    """Where each address, less its fragment, stands in `targets`."""
    distinct = dict.fromkeys([href.partition("#")[0] if "#" in href else href for href in hrefs])
    addresses = [a for a in distinct if a and (":" not in a or not a.startswith(_LEADS_NOWHERE))]
    resolve, base, encoding = page.resolver.resolve_all, page.base, page.encoding
    urls = resolve(base, addresses, encoding)
    if len(urls) < len(addresses):  # some are invalid or lead to one URL, so they do not pair up
        urls = tuple("".join(resolve(base, [address], encoding)) for address in addresses)
    if urls == targets[: len(urls)]:
        return dict(zip(addresses, count()))
    position = dict(zip(targets, count()))
    pairs = zip(addresses, urls, strict=True)
    return {address: position[url] for address, url in pairs if url in position}
