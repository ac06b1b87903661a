"""Find the blocks that are made of links: menus, lists of links, and rows of cards."""

from collections.abc import Iterator
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from crawler.page.content.images import is_image_file
from crawler.page.content.nodes import HEADINGS, is_measurable, next_element, tag_ids, text_size

_LINK = tag_ids("a")
_LISTS = tag_ids("ul ol dl menu")
_TABLE_PARTS = tag_ids("table tbody thead tr td th")
_CARDS = tag_ids("div li article a figure")
_TRIMMINGS = HEADINGS | tag_ids("br hr img b strong")

_MAX_CLIMB = 6
_MAX_CARD_SIZE = 400
_MAX_SEPARATOR_LENGTH = 3
_SAMPLED_LINKS = 6


@dataclass(slots=True)
class LinkBlock:
    """Sibling nodes made of links, taken out of `parent`."""

    nodes: list[LexborNode]
    parent: LexborNode
    follows_heading: bool


def detach_link_blocks(root: LexborNode, heading: LexborNode | None) -> list[LinkBlock]:
    """Take every block of links out of `root`. Links inside sentences stay."""
    blocks: list[LinkBlock] = []
    judged = {root.mem_id}
    heading_id = None if heading is None else heading.mem_id
    follows_heading = False
    marks = iter(root.css("a,h1"))
    for mark in marks:
        if mark.tag_id not in _LINK:
            follows_heading = follows_heading or mark.mem_id == heading_id
        elif not _is_in_sentence(mark) and (found := _block_around(mark, judged)):
            nodes, last_link = found
            if (parent := nodes[0].parent) is not None:
                blocks.append(LinkBlock(nodes, parent, follows_heading))
            _skip_to(last_link, mark, marks)
    for block in blocks:
        for node in block.nodes:
            node.decompose(recursive=False)
    return blocks


def _skip_to(last: LexborNode, current: LexborNode, marks: Iterator[LexborNode]) -> None:
    last_id = last.mem_id
    if current.mem_id != last_id:
        for mark in marks:
            if mark.mem_id == last_id:
                return


def _is_in_sentence(link: LexborNode) -> bool:
    for neighbour in (link.next, link.prev):
        words = None if neighbour is None else neighbour.text_content
        if words and len(words.strip()) > _MAX_SEPARATOR_LENGTH:
            return True
    return False


def _block_around(link: LexborNode, judged: set[int]) -> tuple[list[LexborNode], LexborNode] | None:
    """The smallest block that holds `link`, and the block's last link."""
    node: LexborNode | None = link
    for _ in range(_MAX_CLIMB):
        if node is None or node.mem_id in judged:
            return None
        judged.add(node.mem_id)
        if node.mem_id == link.mem_id and not is_measurable(link):
            return None
        size = text_size(node)
        links = node.css("a")
        if _is_link_list(node, links, size):
            return [node], links[-1]
        if size > _MAX_CARD_SIZE:
            return None
        if len(cards := _row_of_cards(node)) > 1:
            return cards, cards[-1].css("a")[-1]
        node = node.parent
    return None


def _is_link_list(node: LexborNode, links: list[LexborNode], size: int) -> bool:
    count = len(links)
    if count < 2 or size == 0:
        return False
    sample = links[:: max(1, count // _SAMPLED_LINKS)]
    linked = sum(map(text_size, sample)) * count / len(sample)
    tag = node.tag_id
    if tag in _LISTS:
        return linked >= (0.55 if count > 2 else 0.9) * size
    if linked < 0.55 * size or node.css_first("h1") is not None:
        return False
    if tag in _TABLE_PARTS:
        return count > 2 and linked >= 0.9 * size
    # A box that mixes links with other things may hold a price or a short description.
    kinds = {child.tag_id for child in node.iter() if child.is_element_node} - _TRIMMINGS
    return (count > 2 and len(kinds) == 1) or size - sum(map(text_size, links)) <= count


def _row_of_cards(first: LexborNode) -> list[LexborNode]:
    """`first` and the like siblings after it, for as long as each is a card."""
    tag = first.tag_id
    cards: list[LexborNode] = []
    node = first if tag in _CARDS and next_element(first) is not None else None
    while node is not None and node.tag_id == tag and _is_card(node):
        cards.append(node)
        node = next_element(node)
    return cards


def _is_card(node: LexborNode) -> bool:
    """Is this a teaser: a little text, with a picture or heading, that leads to another page?"""
    face = node.css_first("img,h2,h3,h4,h5")
    if face is None or text_size(node) > _MAX_CARD_SIZE or node.css_first("h1") is not None:
        return False
    for link in node.css("a[href]"):
        target = link.attributes.get("href") or "#"
        if not (target.startswith("#") or is_image_file(target) or _is_in_sentence(link)):
            return True
    return False
