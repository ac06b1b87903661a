"""A page's links with their text, rel and area, and the places on pages that they name.

A page has hundreds, so they are handled list by list, and only the odd ones one by one.
"""

from itertools import compress, count

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.audit.facts.areas import Area, read_areas
from crawler.audit.facts.fragments import is_missing, place_named
from crawler.audit.facts.link_text import empty_links, is_stock_phrase, read_texts, vague_links
from crawler.audit.facts.model import Anchors, PageFacts
from crawler.page.markup import SVG_HREF, Attributes, relations
from crawler.page.parsed import ParsedPage
from crawler.urls.twins import is_pager, parameters, series_key

_LEADS_NOWHERE = ("mailto:", "tel:", "javascript:")
_MAX_SEARCHES = 50  # of a page's HTML, for the fragments that it lacks

WrittenLink = tuple[LexborNode, Attributes, str]  # a link's element, its href and rel, its text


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
    links += [link for _, link, _ in other_links]
    texts = read_texts(tree, nodes) + [text for *_, text in other_links]
    hrefs = [link.get("href") or link.get(SVG_HREF) or "" for link in links]
    position_of = _positions(page, hrefs, targets)
    fragments, own_fragments = {}, {}
    for href in dict.fromkeys([href for href in hrefs if "#" in href]):
        address, _, fragment = href.partition("#")
        fragment = place_named(fragment)
        if address in position_of:
            position_of[href] = position_of[address]
            if fragment:
                fragments[href] = position_of[address], fragment
        elif fragment and not address.strip() and page.base == page.url:
            own_fragments[href] = fragment
    facts.places = "\0".join(places)
    dead = _dead_fragments(page, own_fragments, places, hrefs, texts) if own_fragments else {}
    facts.dead_fragments = list(dead)

    kept = list(map(position_of.__contains__, hrefs))
    areas = bytes(
        compress(read_areas(tree, places, nodes, [node for node, *_ in other_links]), kept)
    )
    nodes, links = list(compress(nodes, kept)), list(compress(links, kept))
    texts, hrefs = list(compress(texts, kept)), list(compress(hrefs, kept))
    positions = list(map(position_of.__getitem__, hrefs))

    def may_be_vague(number: int) -> bool:
        """Menus, pagers and the entries of an index are terse by nature."""
        return (
            number < len(nodes)
            and areas[number] > Area.HEADER
            and ("#" not in hrefs[number] or is_stock_phrase(texts[number]))
            and links[number].keys().isdisjoint(("aria-label", "aria-labelledby"))
            and {"next", "prev"}.isdisjoint(relations(links[number]))
            and not _is_next_in_series(page.url, targets[positions[number]])
        )

    facts.anchors = Anchors(
        positions,
        "\0".join(texts),
        {n: " ".join(relations(link)) for n, link in enumerate(links) if "rel" in link},
        list(fragments.values()),
        list(map(dict(zip(hrefs, count())).__getitem__, fragments)) if fragments else [],
        dead,
        areas,
        empty_links(nodes, texts, positions),
        vague_links(texts, positions, may_be_vague),
    )


def _dead_fragments(
    page: ParsedPage, own: dict[str, str], places: list[str], hrefs: list[str], texts: list[str]
) -> dict[str, str]:
    """Of the fragments `own`, by their href, those that lead nowhere, each with its link's text."""
    known = set(places)
    missing = [href for href, fragment in own.items() if is_missing(known, fragment)]
    if not missing:
        return {}
    text_of = dict(zip(hrefs, texts, strict=True))
    # One that a script or a data- attribute names as well opens a tab or a pop-up.
    hooks = {
        href
        for href in missing[:_MAX_SEARCHES]
        if sum(page.html.count(f"#{own[href]}{quote}".encode()) for quote in "\"'")
        > sum(each.endswith(f"#{own[href]}") for each in hrefs)
    }
    return {own[href]: text_of[href] for href in missing if href not in hooks}


def _is_next_in_series(url: str, other: str) -> bool:
    differences = parameters(url) ^ parameters(other)
    return series_key(url) == series_key(other) and all(map(is_pager, differences))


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
