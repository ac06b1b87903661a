"""A page's text as it is stored: read with a few calls into the parser, and judged only later."""

import sys

import msgspec
from selectolax.lexbor import LexborNode
from xxhash import xxh3_64

from crawler.page.content.nodes import ancestors, outermost
from crawler.page.images import image_address
from crawler.page.tags import Tags

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

# Raise it with any change that gives some page another digest, so that no date moves for that.
DIGEST_VERSION = 4

BREAK = "\0"  # between blocks; the parser lets none through
IMAGE = "\1"  # around the address of an image, which is a block like any other

_compressor = zstd.ZstdCompressor(level=1)


class Outline(msgspec.Struct, array_like=True, gc=False):
    """What the markup says of each block, column by column."""

    paths: list[int]  # a hash of the nearest elements around it
    roles: list[int]
    lists: list[int]  # the number of the list of links that it stands in; 0 if none
    list_paths: list[int]  # by that number


class PageText(msgspec.Struct, array_like=True, gc=False):
    """A block is one run of text between two tags. Add fields with defaults; reorder none."""

    title: str = ""
    body: str = ""
    offer: str = ""  # the price and availability in its structured data
    is_selected: bool = False  # the body is just what --content-selector matched
    outline: Outline | None = None

    def digest(self) -> int:
        hasher = xxh3_64(f"{self.title}{BREAK}{self.offer}{BREAK}".encode(errors="replace"))
        hasher.update(self.body.encode())
        return int.from_bytes(hasher.digest(), signed=True)

    def pack(self) -> bytes:
        return _compressor.compress(_encode(self), zstd.ZstdCompressor.FLUSH_FRAME)


_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(PageText).decode


def unpack_text(packed: bytes) -> PageText:
    try:
        return _decode(zstd.decompress(packed))
    except zstd.ZstdError as error:
        raise msgspec.DecodeError(str(error)) from None


def read_text(tags: Tags, *, keep: str = "", ignore: str = "") -> tuple[PageText, list[LexborNode]]:
    """The text, and the elements that hold it. This changes the tree.

    What the selector `ignore` matches is left out. Where `keep` matches, exactly that is read.
    """
    tree, title = tags.tree, _title(tags)
    for node in tree.css(ignore) if ignore else ():
        if node.tag != "html":
            node.decompose(recursive=False)
    kept = outermost(tree.css(keep)) if keep else []
    roots = kept or ([tree.body] if tree.body else [])
    chosen = {node.mem_id for node in kept}
    for node in tags["script"] + tags["style"]:
        if node.mem_id not in chosen:
            node.decompose(recursive=False)
    for node in tags["img"]:
        if address := image_address(node):
            node.insert_child(f"{IMAGE}{address}{IMAGE}")
    body = BREAK.join(filter(None, (root.text(separator=BREAK, skip_empty=True) for root in roots)))
    return PageText(title, body, is_selected=bool(kept)), roots


def _title(tags: Tags) -> str:
    for title in tags["title"]:
        if (title.parent and title.parent.tag == "head") or not _is_foreign(title):
            return " ".join(title.text_lexbor().split())
    return ""


def _is_foreign(node: LexborNode) -> bool:
    return any(outer.tag in ("svg", "math") for outer in ancestors(node))
