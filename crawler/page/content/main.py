"""A page's own content, and a digest that moves when that content does and only then."""

from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError
from xxhash import xxh3_64

from crawler.page.content.ages import remove_ages
from crawler.page.content.boilerplate import remove_furniture
from crawler.page.content.images import image_addresses, image_identity
from crawler.page.content.link_blocks import detach_link_blocks
from crawler.page.content.listings import listed_nodes, remove_leftovers
from crawler.page.content.nodes import ancestors, tag_ids, without_whitespace
from crawler.page.content.small_print import remove_small_print

# Digests made by different recipes cannot be compared. Raise this with any change to this
# package that gives some page another digest.
DIGEST_VERSION = 3

_TITLE = tag_ids("title")
_FOREIGN = tag_ids("svg math")
_AROUND_SITE_NAME = tag_ids("header nav aside footer a")
_MAX_HEADINGS_TRIED = 4


@dataclass(frozen=True, slots=True)
class Content:
    title: str
    text: str
    """The main text, with the page's own whitespace."""
    images: tuple[str, ...]
    """The addresses of the main images, as the page wrote them."""
    digest: int
    """A signed 64-bit hash of the title, the main text and the main images."""


def read_content(
    tree: LexborHTMLParser, html: bytes, *, keep: str = "", ignore: str = ""
) -> Content:
    """Read the content of `tree`, parsed from `html`. This takes the tree apart: call it last.

    What the selector `ignore` matches never counts. Where `keep` matches, exactly that counts.
    Both must have passed `check_selector`.
    """
    title = _title(tree)
    if ignore:
        for node in tree.css(ignore):
            if node.tag != "html":
                node.decompose()
    if keep and (kept := _outermost(tree.css(keep))):
        for node in kept:
            node.strip_tags(["script", "style"], recursive=True)
        text, images = _read_whole(kept)
        compact = without_whitespace(text)
    else:
        text, compact, images = _read_main(tree)
    addresses = image_addresses(images)
    hasher = xxh3_64(title.encode() + b"\0")
    hasher.update(compact)
    for address in addresses:
        hasher.update(b"\0" + image_identity(address).encode())
    return Content(title, text, addresses, int.from_bytes(hasher.digest(), signed=True))


def check_selector(selector: str) -> str | None:
    """What is wrong with a `keep` or `ignore` selector, if anything. Empty means unset."""
    try:
        if selector:
            LexborHTMLParser("").css(selector)
    except (SelectolaxError, UnicodeError):
        return f'{selector!r} is not a CSS selector; write one like "article, #content > .price"'
    return None


def _title(tree: LexborHTMLParser) -> str:
    for node in () if tree.head is None else tree.head.iter():
        if node.tag_id in _TITLE:
            return " ".join(node.text_lexbor().split())
    for title in tree.tags("title"):
        if not any(node.tag_id in _FOREIGN for node in ancestors(title)):
            return " ".join(title.text_lexbor().split())
    return ""


def _read_main(tree: LexborHTMLParser) -> tuple[str, bytes, list[LexborNode]]:
    """The main text, the same without whitespace, and the main images."""
    main = _main_landmark(tree)
    is_main = main is not None
    root = main or tree.body
    if root is None:
        return "", b"", []
    heading = (main and main.css_first("h1")) or _page_heading(tree)
    # The page's heading counts even where it stands in a banner, outside the content.
    headline = "" if heading is None else heading.text_lexbor()

    survey = remove_furniture(root, heading, is_main=is_main)
    remove_ages(root)
    blocks = detach_link_blocks(root, survey.links, survey.links_before_heading)
    if not is_main:
        remove_leftovers(root, blocks, survey.menu_parents, heading)
    text = root.text_lexbor()
    if remove_small_print(root, text, is_main=is_main):
        text = root.text_lexbor()
    if heading is not None and not _is_inside(heading, root):
        text = f"{headline}\n{text}"
    compact = without_whitespace(text)
    images = root.css("img") if survey.has_images else []

    if listing := listed_nodes(blocks, heading, text, len(compact), is_main=is_main):
        listed_text, listed_images = _read_whole(listing)
        compact += without_whitespace(listed_text)
        return f"{text}\n{listed_text}", compact, images + listed_images
    return text, compact, images


def _main_landmark(tree: LexborHTMLParser) -> LexborNode | None:
    if mains := tree.tags("main"):
        return next((main for main in mains if "hidden" not in main.attributes), mains[0])
    return tree.css_first("[role=main]:not(a)")


def _page_heading(tree: LexborHTMLParser) -> LexborNode | None:
    """The first `<h1>` that does not look like the site's name, else the last one tried."""
    headings = tree.tags("h1")[:_MAX_HEADINGS_TRIED]
    for heading in headings[:-1]:
        is_linked = heading.css_first("a:not([href^='#'])") is not None
        if not is_linked and all(up.tag_id not in _AROUND_SITE_NAME for up in ancestors(heading)):
            return heading
    return headings[-1] if headings else None


def _is_inside(node: LexborNode, box: LexborNode) -> bool:
    parent = node.parent
    while parent is not None and parent.mem_id != box.mem_id:
        parent = parent.parent
    return parent is not None


def _outermost(nodes: list[LexborNode]) -> list[LexborNode]:
    """The nodes, given in document order, without repeats and those inside another."""
    covered: set[int] = set()
    outermost = []
    for node in nodes:
        if node.mem_id not in covered:
            outermost.append(node)
            covered.update(inner.mem_id for inner in node.css("*"))
    return outermost


def _read_whole(nodes: list[LexborNode]) -> tuple[str, list[LexborNode]]:
    text = "\n".join(node.text_lexbor() for node in nodes)
    return text, [image for node in nodes for image in node.css("img")]
