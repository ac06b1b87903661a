"""Reading what the markup says of each block. It visits every node, so it is done only on need."""

from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode
from xxhash import xxh32_intdigest

from crawler.page.content.landmarks import Role, main_landmark, page_heading, role_of
from crawler.page.content.link_lists import link_lists
from crawler.page.content.nodes import ancestors
from crawler.page.content.text import Outline

# Near enough to be the same on all pages of one kind, and far enough to tell its parts apart.
_PATH_STEPS = 4
_NO_DIGITS = str.maketrans("", "", "0123456789")
_LINK = int(Role.LINK)


def read_outline(tree: LexborHTMLParser, body: LexborNode) -> Outline:
    """Of the blocks that `read_text` has found in the body."""
    main = main_landmark(tree)
    heading = page_heading(tree, main)
    starts_content = {node.mem_id for node in (main, heading) if node is not None}
    around_heading = {node.mem_id for node in ancestors(heading)} if heading else set()
    lists = link_lists(main or body)
    numbers = {entry.mem_id: n for n, entries in enumerate(lists, 1) for entry in entries}

    outline = Outline([], [], [], [0] * (len(lists) + 1))
    outside = 0 if main is None else int(Role.BOILERPLATE)
    contexts: dict[int, tuple[tuple[str, ...], int, int]] = {body.mem_id: ((), outside, 0)}
    for node in body.traverse(include_text=True, skip_empty=True):
        parent = node.parent
        if parent is None or (context := contexts.get(parent.mem_id)) is None:
            continue
        path, role, number = context
        if node.is_text_node:
            outline.paths.append(_path_hash(path))
            outline.roles.append(role)
            outline.lists.append(number)
        elif node.is_element_node:
            key, tag, attributes = node.mem_id, node.tag or "", node.attributes
            if key in starts_content:
                role = 0
            elif tag == "a":
                role |= _LINK
            elif own := role_of(node, tag, attributes):
                # "sidebar-left" may name the layout that has one.
                role |= 0 if key in around_heading and tag != "header" else int(own)
            if not number and (number := numbers.get(key, 0)):
                outline.list_paths[number] = _path_hash(path)
            step = _step(tag, attributes.get("class"))
            contexts[key] = (*path[1 - _PATH_STEPS :], step), role, number
    return outline


@lru_cache(maxsize=4096)
def _step(tag: str, classes: str | None) -> str:
    return ".".join([tag, *(classes or "").translate(_NO_DIGITS).split()[:1]])


@lru_cache(maxsize=4096)
def _path_hash(path: tuple[str, ...]) -> int:
    return xxh32_intdigest(" ".join(path).encode())
