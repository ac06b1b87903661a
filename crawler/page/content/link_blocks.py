"""Find the blocks that are made of links: menus, lists of links, and rows of cards.

Every block holds two consecutive links that stand outside a sentence. So only the boxes where
such pairs meet are measured, and the links of running text cost next to nothing.
"""

from collections.abc import Callable
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from crawler.page.content.images import is_image_file
from crawler.page.content.nodes import (
    HEADINGS,
    is_measurable,
    linked_size,
    next_element,
    tag_ids,
    text_size,
    total_text_size,
)

_LINK = tag_ids("a")
_PARAGRAPH = tag_ids("p")
_LISTS = tag_ids("ul ol dl menu")
_TABLE_PARTS = tag_ids("table tbody thead tr td th")
_CARDS = tag_ids("div li article a figure")
_LINES = tag_ids("div p a")
_TRIMMINGS = HEADINGS | tag_ids("br hr img b strong")

_MAX_CLIMB = 6
_MAX_CARD_SIZE = 400
_MAX_SEPARATOR_LENGTH = 3
_MAX_LABEL_SIZE = 20
_SAMPLED_LINKS = 6
_MIN_LINKED_SHARE = 0.55
_MIN_LINKED_SHARE_IN_DOUBT = 0.9


@dataclass(slots=True)
class LinkBlock:
    """Sibling nodes made of links, taken out of `parent`."""

    nodes: list[LexborNode]
    parent: LexborNode
    follows_heading: bool


def detach_link_blocks(
    root: LexborNode, links: list[LexborNode], links_before_heading: int
) -> list[LinkBlock]:
    """Take every block of links out of `root`, whose links in document order are `links`."""
    blocks: list[LinkBlock] = []
    finder = _BlockFinder(root)
    # For each box around the previous link, its child on the way to that link.
    previous: dict[int, LexborNode] = {}
    positions: dict[int, int] = {}
    index = 0
    while index < len(links):
        link = links[index]
        index += 1
        if _is_in_sentence(link) or _points_into_page(link):
            continue
        box, item, previous = _meeting_point(link, previous)
        if box is None or item is None or not (nodes := finder.block_at(box, item)):
            continue
        if (parent := nodes[0].parent) is not None:
            blocks.append(LinkBlock(nodes, parent, index > links_before_heading))
        positions = positions or {link.mem_id: after for after, link in enumerate(links, 1)}
        index = max(index, positions[finder.last_link])
        # A row goes on from its end. The boxes further out stay: this may be part of a card.
        previous[box.mem_id] = nodes[-1]
    for block in blocks:
        for node in block.nodes:
            node.decompose(recursive=False)
    return blocks


def _is_in_sentence(link: LexborNode) -> bool:
    after = link.next
    if after is not None and len((after.text_content or "").strip()) > _MAX_SEPARATOR_LENGTH:
        return True
    before = link.prev
    return before is not None and len((before.text_content or "").strip()) > _MAX_SEPARATOR_LENGTH


def _points_into_page(link: LexborNode) -> bool:
    target = link.attributes.get("href")
    return target is None or (len(target) > 1 and target[0] == "#")


def _meeting_point(
    link: LexborNode, previous: dict[int, LexborNode]
) -> tuple[LexborNode | None, LexborNode | None, dict[int, LexborNode]]:
    """The nearest box around both links, its child with the earlier one, and this link's way up."""
    way_up = {}
    box = item = None
    node = link
    for _ in range(_MAX_CLIMB):
        parent = node.parent
        if parent is None:
            break
        key = parent.mem_id
        way_up[key] = node
        if box is None and key in previous:
            box, item = parent, previous[key]
        node = parent
    return box, item, way_up


class _BlockFinder:
    """Judges each box and each of its children once."""

    def __init__(self, root: LexborNode) -> None:
        self.last_link = 0
        """The `mem_id` of the last link in the block found last."""
        self._root_id = root.mem_id
        self._measurable: dict[int, bool] = {}
        self._worded: dict[int, bool] = {}

    def block_at(self, box: LexborNode, item: LexborNode) -> list[LexborNode]:
        """The box if it is a list of links, else the row that its child `item` starts, if any."""
        box_id = box.mem_id
        if box_id not in self._measurable:
            self._measurable[box_id] = is_measurable(box)
            if self._measurable[box_id] and box_id != self._root_id and _may_be_list(box):
                links = box.css("a")
                if _is_link_list(box, links):
                    self.last_link = links[-1].mem_id
                    return [box]
        if not self._measurable[box_id] or (item.tag_id in _LINK and self._has_words(box)):
            return []
        if row := _row_from(item):
            self.last_link = row[-1].css("a")[-1].mem_id
            return row
        return []

    def _has_words(self, box: LexborNode) -> bool:
        """Do this box's own links stand in a sentence, even those between two commas?"""
        if box.mem_id not in self._worded:
            self._worded[box.mem_id] = any(map(str.isalpha, box.text(deep=False)))
        return self._worded[box.mem_id]


def _may_be_list(box: LexborNode) -> bool:
    """Rule out most boxes of running text without measuring all of it."""
    if box.tag_id in _LISTS:
        return True
    return not any(child.tag_id in _PARAGRAPH and not _is_lone_link(child) for child in box.iter())


def _is_link_list(box: LexborNode, links: list[LexborNode]) -> bool:
    count, size, tag = len(links), text_size(box), box.tag_id
    if size == 0:
        return False
    if tag in _LISTS and count > 2 * _SAMPLED_LINKS:
        sample = links[:: count // _SAMPLED_LINKS]
        estimate = total_text_size(sample) * count / len(sample)
        # Only a sample that agrees with the whole spares measuring every link.
        if _MIN_LINKED_SHARE_IN_DOUBT <= estimate / size <= 1 / _MIN_LINKED_SHARE_IN_DOUBT:
            return True
    linked = linked_size(box, links)
    if linked < _MIN_LINKED_SHARE * size:
        return False
    if tag in _LISTS:
        return count > 2 or linked >= _MIN_LINKED_SHARE_IN_DOUBT * size
    if tag in _TABLE_PARTS:
        return count > 2 and linked >= _MIN_LINKED_SHARE_IN_DOUBT * size
    return _holds_only_links(box, links, size - linked) and box.css_first("h1") is None


def _holds_only_links(box: LexborNode, links: list[LexborNode], unlinked_size: int) -> bool:
    """A box that mixes links with other things may hold a price or a short description."""
    items = [n.tag_id for n in box.iter() if n.is_element_node and n.tag_id not in _TRIMMINGS]
    if unlinked_size <= sum(tag in _LINK for tag in items):  # One separator a link at most.
        return True
    if len(items) < 3 or len(set(items)) > 1 or not len(items) <= len(links) <= 3 * len(items):
        return False
    if items[0] in _LINK:
        return unlinked_size <= len(links) + _MAX_LABEL_SIZE and not _is_in_sentence(links[-1])
    return True


def _row_from(first: LexborNode) -> list[LexborNode]:
    """`first` and the like siblings after it, if they are cards or lines of one link each."""
    tag = first.tag_id
    second = next_element(first)
    if second is None or second.tag_id != tag:
        return []
    if tag in _LINES and len(row := _run(first, _is_lone_link)) > 2:
        return row
    if tag in _CARDS and len(row := _run(first, _is_card)) > 1:
        return row
    return []


def _run(first: LexborNode, belongs: Callable[[LexborNode], bool]) -> list[LexborNode]:
    run = []
    node: LexborNode | None = first
    while node is not None and node.tag_id == first.tag_id and belongs(node):
        run.append(node)
        node = next_element(node)
    return run


def _is_lone_link(node: LexborNode) -> bool:
    """Is this a link with words, outside a sentence, or a line that holds such a link alone?"""
    if node.tag_id not in _LINK:
        child = node.first_child
        if child is not None and child.is_empty_text_node:
            child = child.next
        if child is None or child.tag_id not in _LINK or next_element(child) is not None:
            return False
        node = child
    return not _is_in_sentence(node) and text_size(node) > 0


def _is_card(node: LexborNode) -> bool:
    """Is this a teaser: a little text, with a picture or heading, that leads to another page?"""
    if text_size(node) > _MAX_CARD_SIZE:
        return False
    has_face = leads_away = False
    for part in node.css("a,img,h1,h2,h3,h4,h5"):
        if part.tag == "h1":
            return False
        if part.tag_id not in _LINK:
            has_face = True
        elif not leads_away:
            target = part.attributes.get("href") or "#"
            leads_away = not (target[0] == "#" or is_image_file(target) or _is_in_sentence(part))
    return has_face and leads_away
