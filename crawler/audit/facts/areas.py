"""The part of its page that each link stands in."""

from enum import IntEnum
from functools import cache

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.page.content.nodes import ancestors


class Area(IntEnum):
    """Screaming Frog's Link Position. Of nested ones, the first here counts. Stored by number."""

    HEAD = 1
    NAVIGATION = 2
    HEADER = 3
    ASIDE = 4
    FOOTER = 5
    CONTENT = 6


_TAGS = {"nav": Area.NAVIGATION, "header": Area.HEADER, "aside": Area.ASIDE, "footer": Area.FOOTER}
_ROLES = {
    "navigation": Area.NAVIGATION,
    "banner": Area.HEADER,
    "complementary": Area.ASIDE,
    "contentinfo": Area.FOOTER,
}
# The usual ids and classes. Few, as each is tried on every box of every page.
_NAMES = {
    **dict.fromkeys(("nav", "navbar", "menu"), Area.NAVIGATION),
    "header": Area.HEADER,
    "sidebar": Area.ASIDE,
    "footer": Area.FOOTER,
}
_OF_THE_PAGE = (Area.HEADER, Area.FOOTER)  # an article's own are part of it
_CONTENT = bytes([Area.CONTENT])


def read_areas(
    tree: LexborHTMLParser, ids: list[str], anchors: list[LexborNode], others: list[LexborNode]
) -> bytearray:
    """An `Area` for each of the page's `anchors`, which are in order, and then for its `others`."""
    areas = bytearray(_CONTENT * len(anchors))
    anchor_ids = [anchor.mem_id for anchor in anchors]
    area_of, start = {}, 0
    # An element comes before those inside it, and its anchors are a run of the page's.
    for node in tree.css(_selector(frozenset(_NAMES.keys() & ids))):
        area = _TAGS.get(node.tag or "") or _area_of_box(node)
        if area is None or (area in _OF_THE_PAGE and _is_in_content(node)):
            continue
        area_of[node.mem_id] = area
        if (first := node.css_first("a")) is not None:
            try:
                start = anchor_ids.index(first.mem_id, start)
            except ValueError:
                continue
            if area < areas[start]:
                count = len(node.css("a"))
                areas[start : start + count] = bytes([area]) * count
    for node in others:
        around = (area_of.get(outer.mem_id, Area.CONTENT) for outer in ancestors(node))
        areas.append(Area.HEAD if node.tag == "link" else min(around, default=Area.CONTENT))
    return areas


@cache
def _selector(ids: frozenset[str]) -> str:
    """The commonest elements are turned away first, which spares them the list."""
    names = [*_TAGS, "[role]", *(f".{name}" for name in _NAMES), *(f"#{name}" for name in ids)]
    return f":not(a,span,li,p,td,code,img):is({','.join(names)})"


def _area_of_box(box: LexborNode) -> Area | None:
    attributes = box.attributes
    names = f"{attributes.get('id')} {attributes.get('class')}".split()
    named = min((_NAMES[name] for name in names if name in _NAMES), default=None)
    return _ROLES.get(attributes.get("role") or "", None if box.tag in ("html", "body") else named)


def _is_in_content(node: LexborNode) -> bool:
    return any(outer.tag in ("main", "article") for outer in ancestors(node))
