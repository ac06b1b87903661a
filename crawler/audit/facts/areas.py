"""The part of its page that each link stands in."""

from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from itertools import count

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


# The one that counts is written last.
_TAGS = {"footer": Area.FOOTER, "aside": Area.ASIDE, "header": Area.HEADER, "nav": Area.NAVIGATION}
# For a page that is built of divs: its ARIA roles, and the usual ids and classes.
_NAMES = {
    name: area
    for area, names in {
        Area.NAVIGATION: ("navigation", "nav", "navbar", "menu", "breadcrumb"),
        Area.HEADER: ("header", "site-header"),
        Area.ASIDE: ("sidebar",),
        Area.FOOTER: ("footer", "site-footer"),
    }.items()
    for name in names
}
_ROLES = {
    "navigation": Area.NAVIGATION,
    "banner": Area.HEADER,
    "complementary": Area.ASIDE,
    "contentinfo": Area.FOOTER,
}


def read_areas(
    tree: LexborHTMLParser, anchors: list[LexborNode], others: list[LexborNode]
) -> bytearray:
    """An `Area` for each of the page's `anchors`, which are in order, and then for its `others`."""
    marked = {area: tree.tags(tag) for tag, area in _TAGS.items()}
    boxes: dict[Area | None, list[LexborNode]] = {}
    for node in tree.css(_boxes_for(*map(bool, marked.values()))):
        boxes.setdefault(_area_of(node), []).append(node)
    areas = bytearray([Area.CONTENT]) * len(anchors)
    number_of = dict(zip([anchor.mem_id for anchor in anchors], count()))
    area_of = {}
    for area, tagged in marked.items():
        for nodes in filter(None, (tagged, boxes.get(area))):
            if area in (Area.HEADER, Area.FOOTER):
                nodes = [node for node in nodes if not _is_in_content(node)]
            for node in nodes:
                area_of[node.mem_id] = area
            for start, length in _runs(nodes, number_of):
                areas[start : start + length] = bytes([area]) * length
    for node in others:
        around = (area_of.get(outer.mem_id, Area.CONTENT) for outer in ancestors(node))
        areas.append(Area.HEAD if node.tag == "link" else min(around, default=Area.CONTENT))
    return areas


@cache
def _boxes_for(*has_tags: bool) -> str:
    """Each name is tried on every element, so only those of the tags that the page lacks."""
    lacking = {area for area, has in zip(_TAGS.values(), has_tags, strict=True) if not has}
    names = "".join(f",#{name},.{name}" for name, area in _NAMES.items() if area in lacking)
    return f"{':is(div,ul)' if Area.NAVIGATION in lacking else 'div'}:is([role]{names})"


def _runs(nodes: list[LexborNode], number_of: dict[int, int]) -> Iterator[tuple[int, int]]:
    """The anchors inside each outermost node, as the number of the first and their count."""
    end = 0
    for node in nodes:
        first = node.css_first("a")
        if first is not None and (start := number_of.get(first.mem_id, -1)) >= end:
            end = start + len(node.css("a"))
            yield start, end - start


def _area_of(box: LexborNode) -> Area | None:
    attributes = box.attributes
    names = f"{attributes.get('id')} {attributes.get('class')}".split()
    named = min((_NAMES[name] for name in names if name in _NAMES), default=None)
    return _ROLES.get(attributes.get("role") or "", named)


def _is_in_content(node: LexborNode) -> bool:
    """An article's own header and footer are part of it."""
    return any(outer.tag in ("main", "article") for outer in ancestors(node))
