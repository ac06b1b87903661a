"""Choosing a page's encoding as a browser does, since the parser reads only UTF-8."""

import codecs
import re
from functools import lru_cache

import webencodings

_BOMS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_BOM_STARTS = tuple(bom for bom, _ in _BOMS)
# Browsers also honour a meta tag that stands past the 1,024 bytes that the standard prescans.
_PRESCAN_BYTES = 65_536
_DECLARATION = re.compile(
    rb"<!--(?s:.*?)(?:-->|\Z)"
    rb"|<(?:meta\s[^<>]{0,200}?charset|\?xml\s[^<>]{0,200}?encoding)\s*=\s*[\"']?\s*([\w:.-]+)",
    re.IGNORECASE,
)


def to_utf8(body: bytes, header_charset: str) -> tuple[bytes, str]:
    """The body as UTF-8 with no BOM, and the encoding that its links' queries are sent in."""
    codec = None
    if body.startswith(_BOM_STARTS):
        bom, codec = next(pair for pair in _BOMS if body.startswith(pair[0]))
        body = body[len(bom) :]
    codec = codec or _codec(header_charset) or _declared(body) or _guess(body)
    if codec == "utf-8":
        return body, codec
    converted = body.decode(codec, "replace").encode()
    return converted, "utf-8" if codec.startswith("utf-16") else codec


@lru_cache(maxsize=64)
def _codec(label: str) -> str | None:
    encoding = webencodings.lookup(label) if label.isascii() else None
    if encoding is None or encoding.name in ("replacement", "x-user-defined"):
        return None
    return str(encoding.codec_info.name)


def _declared(body: bytes) -> str | None:
    for match in _DECLARATION.finditer(body, 0, _PRESCAN_BYTES):
        if match[1] and (codec := _codec(match[1].decode())):
            # A declaration that could be read as ASCII cannot be in UTF-16.
            return "utf-8" if codec.startswith("utf-16") else codec
    return None


def _guess(body: bytes) -> str:
    try:
        body.decode()
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"
