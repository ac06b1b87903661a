"""A page's HTML as --keep-html stores it: in UTF-8, and compressed."""

import sys

import msgspec

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


def pack_html(html: bytes) -> bytes:
    return zstd.compress(html, level=3)


def unpack_html(packed: bytes) -> bytes:
    try:
        return zstd.decompress(packed)
    except zstd.ZstdError as error:
        raise msgspec.DecodeError(str(error)) from None
