"""Finding the lists of links on a page: menus, indexes, and rows of cards."""

from selectolax.lexbor import LexborNode

from crawler.page.content.nodes import without_whitespace
from crawler.page.images import is_image_file

_MAX_CLIMB = 6
_MAX_SEPARATOR = 3
_MAX_CARD = 450  # characters


def link_lists(root: LexborNode) -> list[list[LexborNode]]:
    """The entries of each: like siblings, each a link or a card around one. Lists may nest."""
    siblings: dict[tuple[int, int], list[LexborNode]] = {}
    first_links: dict[int, LexborNode] = {root.mem_id: root}
    for link in root.css("a"):
        if not _stands_alone(link):
            continue
        node = link
        for _ in range(_MAX_CLIMB):
            parent = node.parent
            if parent is None or node.mem_id in first_links:
                break
            first_links[node.mem_id] = link
            siblings.setdefault((parent.mem_id, node.tag_id), []).append(node)
            node = parent
    found = (_entries(nodes, first_links) for nodes in siblings.values() if len(nodes) > 1)
    return list(filter(None, found))


def _stands_alone(link: LexborNode) -> bool:
    """Whether it leads to another page, and is no part of a sentence."""
    for beside in (link.next, link.prev):
        if beside is not None and len((beside.text_content or "").strip()) > _MAX_SEPARATOR:
            parent = link.parent
            if parent is None or parent.tag != "li" or link.prev is not None:
                return False  # an item may open with its link, and go on to describe it
    target = link.attributes.get("href") or "#"
    return target[0] != "#" and not is_image_file(target)


def _entries(nodes: list[LexborNode], first_links: dict[int, LexborNode]) -> list[LexborNode]:
    tag = nodes[0].tag
    if tag == "a":
        parent = nodes[0].parent
        is_sentence = parent is not None and any(map(str.isalpha, parent.text(deep=False)))
        if is_sentence:
            return []
    elif tag != "li" or not _is_mostly_links(nodes[0].parent):
        nodes = [node for node in nodes if _is_entry(node, first_links[node.mem_id])]
    has_faces = len(nodes) == 2 and all(map(_has_face, nodes)) and _are_alike(*nodes)
    return nodes if len(nodes) > 2 or has_faces else []


def _is_mostly_links(box: LexborNode | None) -> bool:
    if box is None:
        return False
    linked = "".join(map(LexborNode.text_lexbor, box.css("a")))
    return 2 * len(without_whitespace(linked)) >= len(without_whitespace(box.text_lexbor()))


def _is_entry(node: LexborNode, link: LexborNode) -> bool:
    size = len(node.text(strip=True))
    if node.css_first("h1") is not None:
        return False
    if size > _MAX_CARD:  # a blog may list its posts in full, each under a link to it
        return link.parent is not None and link.parent.tag in ("h2", "h3")
    return size <= len(link.text(strip=True)) + _MAX_SEPARATOR or _has_face(node)


def _has_face(node: LexborNode) -> bool:
    return node.css_first("img,h2,h3,h4,h5") is not None


def _are_alike(first: LexborNode, second: LexborNode) -> bool:
    """Two columns of a layout may each hold a link and a picture, but are not named alike."""
    one, other = ((node.attributes.get("class") or "").split()[:1] for node in (first, second))
    return one == other
