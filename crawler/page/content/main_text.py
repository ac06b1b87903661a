"""A page's main text by its markup alone, for what must be told from one page at a time."""

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.page.content.landmarks import MARKED, main_landmark, page_heading, role_of
from crawler.page.content.link_lists import link_lists
from crawler.page.content.nodes import ancestors, without_whitespace
from crawler.page.content.text import IMAGE, PageText

_MAX_CAPTION = 60
_MAX_INTRODUCTION = 1_000


def read_main_text(tree: LexborHTMLParser, text: PageText, roots: list[LexborNode]) -> str:
    """With its images, as `read_text` has marked them. This takes the tree apart."""
    if text.is_selected or not roots:
        return "\n".join(root.text_lexbor() for root in roots)
    main = main_landmark(tree)
    root, heading = main or roots[0], page_heading(tree, main)
    headline = "" if heading is None else heading.text_lexbor()
    trunk = [node.mem_id for node in ancestors(heading)] if heading else []
    for node in root.css(MARKED):
        is_layout = node.mem_id in trunk or node.mem_id == root.mem_id
        if not is_layout and role_of(node, node.tag or "", node.attributes):
            node.decompose(recursive=False)

    lists = link_lists(root)
    candidates = _candidates(lists, trunk, main)
    for entries in lists:
        for entry in entries:
            entry.decompose(recursive=False)
    own = root.text_lexbor()
    listed = "\n".join(entry.text_lexbor() for entries in candidates for entry in entries)
    if trunk and root.mem_id not in trunk:
        own = f"{headline}\n{own}"
    introduction = _size(own) - _size(headline)
    needed = 3 * introduction if introduction > _MAX_INTRODUCTION else introduction
    return f"{own}\n{listed}" if introduction <= _MAX_CAPTION or _size(listed) > needed else own


def without_images(text: str) -> str:
    return "".join(text.split(IMAGE)[::2]) if IMAGE in text else text


def _candidates(
    lists: list[list[LexborNode]], trunk: list[int], main: LexborNode | None
) -> list[list[LexborNode]]:
    """The lists that may be the page's own: in `main`, or else those nearest to the heading."""
    if main is None and trunk:
        steps = {key: step for step, key in enumerate(trunk)}

        def distance(entries: list[LexborNode]) -> int:
            return next((steps[n.mem_id] for n in ancestors(entries[0]) if n.mem_id in steps), 0)

        nearest = min(map(distance, lists), default=0)
        lists = [entries for entries in lists if distance(entries) == nearest]
    return lists


def _size(text: str) -> int:
    return len(without_whitespace(without_images(text)))
