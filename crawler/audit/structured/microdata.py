"""Reading microdata (HTML Standard, section 5) into entities of the shape of JSON-LD."""

from collections import defaultdict
from collections.abc import Sequence

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.audit.structured.graph import MICRODATA, short_name
from crawler.page.json_ld import Entity
from crawler.page.markup import Attributes

# Past these a page is not read at all, as half of it would seem to lack properties.
_MAX_ELEMENTS = 20_000
_MAX_VALUES = 100_000
_MAX_TEXT = 10_000_000
_VALUE_ATTRIBUTES = {
    **dict.fromkeys(("audio", "embed", "iframe", "img", "source", "track", "video"), "src"),
    **dict.fromkeys(("a", "area", "link"), "href"),
    **dict.fromkeys(("data", "meter", "input"), "value"),
    "object": "data",
    "time": "datetime",
}


Marked = Sequence[tuple[LexborNode, Attributes]]


def marked_elements(tree: LexborHTMLParser) -> Marked:
    return [(node, node.attributes) for node in tree.css(":is([itemprop],[itemscope],[itemtype])")]


def read_items(tree: LexborHTMLParser, marked: Marked) -> tuple[list[Entity], list[Entity]]:
    """Every item, and those that are no property of another."""
    if len(marked) > _MAX_ELEMENTS:
        return [], []
    items = {
        node.mem_id: _item(attributes)
        for node, attributes in marked
        if "itemscope" in attributes or "itemtype" in attributes
    }
    owners = _Owners(items, _borrowers(tree, marked, items))
    outermost, count, length = [], 0, 0
    for node, attributes in marked:
        item = items.get(node.mem_id)
        names = (attributes.get("itemprop") or "").split()
        if not (names and (holders := owners.of(node))):
            outermost += [item] if item else []
            continue
        value = item or _text(node, attributes)
        count, length = count + len(holders) * len(names), length + len(value)
        if count > _MAX_VALUES or length > _MAX_TEXT:
            return [], []
        for name in names:
            short = name if name.isalnum() else short_name(name).lstrip("@")
            for holder in holders:
                holder[short] = [holder[short], value] if short in holder else value
    return list(items.values()), outermost


class _Owners:
    """Tells whose property an element is. No ancestor is climbed past twice."""

    def __init__(self, items: dict[int, Entity], borrowers: dict[int, list[Entity]]) -> None:
        self._inside = {key: [item] for key, item in items.items()}
        self._borrowers = borrowers

    def of(self, node: LexborNode) -> list[Entity]:
        climbed, parent = [], node.parent
        while parent is not None and (key := parent.mem_id) not in self._inside:
            climbed.append(key)
            parent = parent.parent
        owners = [] if parent is None else self._inside[key]
        for key in reversed(climbed):
            if key in self._borrowers:
                owners = owners + self._borrowers[key]
            self._inside[key] = owners
        return owners + self._borrowers.get(node.mem_id, []) if self._borrowers else owners


def _borrowers(
    tree: LexborHTMLParser,
    marked: Marked,
    items: dict[int, Entity],
) -> dict[int, list[Entity]]:
    """Each element that `itemref` names, with the items that name it."""
    by_name = defaultdict(list)
    for node, attributes in marked:
        if "itemref" in attributes and node.mem_id in items:
            for name in set((attributes["itemref"] or "").split()):
                by_name[name].append(items[node.mem_id])
    return {
        node.mem_id: by_name.pop(name)
        for node in (tree.css("[id]") if by_name else ())
        if (name := node.id or "") in by_name
    }


def _item(attributes: Attributes) -> Entity:
    types = tuple(map(short_name, (attributes.get("itemtype") or "").split()))
    return {"@type": types, "@id": attributes.get("itemid"), MICRODATA: True}


def _text(node: LexborNode, attributes: Attributes) -> str:
    """Engines take `content` from any element, not only from meta."""
    name = _VALUE_ATTRIBUTES.get(node.tag or "", "")
    return attributes.get("content") or attributes.get(name) or node.text_lexbor() or ""
