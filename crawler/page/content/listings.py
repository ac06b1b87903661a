"""Decide what a page's blocks of links are: its own content, or a sign of furniture."""

from selectolax.lexbor import LexborNode

from crawler.page.content.link_blocks import LinkBlock
from crawler.page.content.nodes import ancestors, has_price, text_size

# Bytes of text, whitespace aside. A page that says more than this is not just a listing.
MAX_INTRODUCTION_SIZE = 1000
_MAX_CAPTION_SIZE = 60
_MAX_LEFTOVER_SIZE = 150


def listed_nodes(
    blocks: list[LinkBlock], heading: LexborNode | None, text: str, own_size: int, *, is_main: bool
) -> list[LexborNode]:
    """The blocks that are the page's own content, given the `text` that it has besides them."""
    if not blocks or own_size > MAX_INTRODUCTION_SIZE or has_price(text):
        return []
    if not is_main:
        blocks = _nearest_to_heading(blocks, heading)
    nodes = [node for block in blocks for node in block.nodes]
    introduction = own_size - (0 if heading is None else text_size(heading))
    if introduction <= _MAX_CAPTION_SIZE or sum(map(text_size, nodes)) > introduction:
        return nodes
    return []


def remove_leftovers(root: LexborNode, blocks: list[LinkBlock], heading: LexborNode | None) -> None:
    """Remove the few words that stood beside a menu, in a box away from the page's heading."""
    if heading is None:
        return
    around_heading = [node.mem_id for node in ancestors(heading)]
    judged: set[int] = set()
    for block in blocks:
        branch, fork = _branch_off(block.parent, around_heading)
        if branch is None or branch.mem_id in judged:
            continue
        judged.add(branch.mem_id)
        if block.follows_heading and fork == around_heading[0] != root.mem_id:
            continue
        if text_size(branch) <= _MAX_LEFTOVER_SIZE and not has_price(branch.text_lexbor()):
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
    sizes = [sum(map(text_size, block.nodes)) for block in blocks]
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
