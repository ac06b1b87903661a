"""Undoing Content-Encoding, with a bound on the result and no silent truncation."""

import gzip
import io
import sys
import zlib
from collections.abc import Callable

from crawler.model import Failure, Rule

ACCEPT_ENCODING = "gzip, deflate, br, zstd"

# Each returns at most about `limit` bytes, and whether the stream came to its end.
_Decoder = Callable[[bytes, int], tuple[bytes, bool]]


def too_large(limit: int) -> Failure:
    return Failure(Rule.TOO_LARGE, f"the body is over {limit:,} bytes")


def decode_body(body: bytes, content_encoding: str, limit: int) -> bytes | Failure:
    for coding in reversed(content_encoding.lower().replace(",", " ").split()):
        decode = _DECODERS.get(coding)
        if decode is None or not body:
            continue  # like browsers, pass over labels such as "identity" or "utf-8"
        try:
            body, is_whole = decode(body, limit + 1)
        except EOFError:
            body, is_whole = b"", False
        except (ValueError, zlib.error, gzip.BadGzipFile):
            return Failure(Rule.MALFORMED, f"the body is not valid {coding}")
        if len(body) > limit:
            return too_large(limit)
        if not is_whole:
            return Failure(Rule.DROPPED, f"the {coding} body is cut short")
    return body


def _zlib(data: bytes, limit: int, window_bits: int = 32 + zlib.MAX_WBITS) -> tuple[bytes, bool]:
    """Twice as quick as `gzip`, which also refuses the stray bytes that some servers append."""
    stream = zlib.decompressobj(window_bits)
    body = stream.decompress(data, limit)
    if stream.unused_data.startswith(b"\x1f\x8b"):  # several gzip members
        return gzip.GzipFile(fileobj=io.BytesIO(data)).read(limit), True
    return body, stream.eof


def _deflate(data: bytes, limit: int) -> tuple[bytes, bool]:
    try:
        return _zlib(data, limit)
    except zlib.error:  # some servers leave out the zlib header
        return _zlib(data, limit, -zlib.MAX_WBITS)


def _brotli(data: bytes, limit: int) -> tuple[bytes, bool]:
    import brotli

    stream = brotli.Decompressor()
    try:
        return stream.process(data, output_buffer_limit=limit), stream.is_finished()
    except brotli.error as error:
        raise ValueError from error


def _zstd(data: bytes, limit: int) -> tuple[bytes, bool]:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    try:
        return zstd.ZstdFile(io.BytesIO(data)).read(limit), True
    except zstd.ZstdError as error:
        raise ValueError from error


_DECODERS: dict[str, _Decoder] = {
    "gzip": _zlib,
    "x-gzip": _zlib,
    "deflate": _deflate,
    "br": _brotli,
    "zstd": _zstd,
}
