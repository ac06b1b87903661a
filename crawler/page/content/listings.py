"""Decide what a page's blocks of links are: its own content, or a sign of furniture."""

import re

from selectolax.lexbor import LexborNode

from crawler.page.content.link_blocks import LinkBlock
from crawler.page.content.nodes import ancestors, has_price, text_size, total_text_size

# Sizes are bytes of text, whitespace aside.
_MAX_CAPTION_SIZE = 60
_MAX_INTRODUCTION_SIZE = 1000
_MAX_LONG_INTRODUCTION_SIZE = 5000
_MAX_LEFTOVER_SIZE = 150
_LISTING_NAME = re.compile(r"\b(?:toc|toctree|listing|results|archive|product-(?:list|grid))\b")


def listed_nodes(
    blocks: list[LinkBlock], heading: LexborNode | None, text: str, own_size: int, *, is_main: bool
) -> list[LexborNode]:
    """The blocks that are the page's own content, given the `text` that it has besides them."""
    if not blocks or own_size > _MAX_LONG_INTRODUCTION_SIZE:
        return []
    if not is_main:
        blocks = _nearest_to_heading(blocks, heading)
    nodes = [node for block in blocks for node in block.nodes]
    introduction = own_size - (0 if heading is None else text_size(heading))
    if introduction > _MAX_INTRODUCTION_SIZE:
        is_listing = total_text_size(nodes) > 3 * introduction
    else:
        is_listing = (
            introduction <= _MAX_CAPTION_SIZE
            or total_text_size(nodes) > introduction
            or any(map(_is_named_listing, blocks))
        )
    # A page with a price of its own is about that product, however little it says.
    return nodes if is_listing and not has_price(text) else []


def _is_named_listing(block: LinkBlock) -> bool:
    boxes = (block.nodes[0], block.parent, *ancestors(block.parent)[:2])
    return any(
        box.tag != "body" and _LISTING_NAME.search(box.attributes.get("class") or "")
        for box in boxes
    )


def remove_leftovers(
    root: LexborNode,
    blocks: list[LinkBlock],
    menu_parents: list[LexborNode],
    heading: LexborNode | None,
) -> None:
    """Remove the few words that stood beside a menu, in a box away from the page's heading."""
    places = [(parent, False) for parent in menu_parents]
    if heading is None:
        trunk = [root.mem_id]
        # With no heading to go by, only size tells that such a box is not the content.
        max_size = min(_MAX_LEFTOVER_SIZE, text_size(root) // 2) if places else 0
    else:
        trunk = [node.mem_id for node in ancestors(heading)]
        max_size = _MAX_LEFTOVER_SIZE
        places += [(block.parent, block.follows_heading) for block in blocks]
    judged: set[int] = set()
    for parent, follows_heading in places:
        branch, fork = _branch_off(parent, trunk)
        if branch is None or branch.mem_id in judged:
            continue
        judged.add(branch.mem_id)
        if follows_heading and fork == trunk[0]:
            continue
        if text_size(branch) <= max_size and not has_price(branch.text_lexbor()):
            for child in list(branch.iter(include_text=True)):
                child.decompose(recursive=False)


def _branch_off(node: LexborNode, trunk: list[int]) -> tuple[LexborNode | None, int | None]:
    """The outermost box around `node` that is not on `trunk`, and where it joins the trunk."""
    branch = None
    for outer in (node, *ancestors(node)):
        if outer.mem_id in trunk:
            return branch, outer.mem_id
        branch = outer
    return None, None


def _nearest_to_heading(blocks: list[LinkBlock], heading: LexborNode | None) -> list[LinkBlock]:
    """Tell a listing from the menus around it, on a page that marks neither."""
    blocks = [block for block in blocks if block.follows_heading] or blocks
    paths = [[block.parent, *ancestors(block.parent)] for block in blocks]
    if heading is not None:
        boxes = {node.mem_id for path in paths for node in _below_body(path)}
        for box in ancestors(heading):
            if box.mem_id in boxes:
                return _inside(box, blocks, paths)
    sizes = [total_text_size(block.nodes) for block in blocks]
    largest = sizes.index(max(sizes))
    around = _below_body(paths[largest])
    return _inside(around[-1], blocks, paths) if around else [blocks[largest]]


def _below_body(path: list[LexborNode]) -> list[LexborNode]:
    return path[:-3]  # Every path ends in <body>, <html> and the document.


def _inside(
    box: LexborNode, blocks: list[LinkBlock], paths: list[list[LexborNode]]
) -> list[LinkBlock]:
    box_id = box.mem_id
    return [
        block
        for block, path in zip(blocks, paths, strict=True)
        if any(node.mem_id == box_id for node in path)
    ]
