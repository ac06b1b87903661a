"""A stream of unknown content: unpacked within bounds, decoded, and told apart by its start."""

import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import IO, Any, Literal

from sitemap_writer.errors import SitemapError
from sitemap_writer.reading.decoding import Decoder

MAX_BYTES = 512 * 2**20
MAX_LINE = 2**20
# Real sitemaps shrink up to about a hundredfold; a bomb, a thousandfold.
MAX_EXPANSION = 300
_FREE_EXPANSION = 64 * 2**20
_HEAD = 2**16
_SCOUTED = 2**20
_GZIP = b"\x1f\x8b"

_PROLOG = re.compile(r"(?:\s+|<\?.*?\?>|<!--.*?-->)*+", re.DOTALL)
_HTML = re.compile(
    r"<(?:!doctype\s+html|(?:html|head|body|meta|title|script|div|h1|p|br?|a|table)[\s>/])", re.I
)
_JSON = re.compile(r'\{\s*["}]|\[\s*["{\]]')

Shape = Literal["zip", "xml", "html", "json", "text"]


class TooLargeError(SitemapError):
    """Input past a limit on size."""


class _BrokenGzipError(SitemapError):
    pass


class _Metered(io.RawIOBase):
    """Counts the bytes that it passes on, and stops at the limits on size."""

    def __init__(self, read: Callable[[int], bytes], name: str, packed: "_Metered | None") -> None:
        self.size = 0
        self._read, self._name, self._packed = read, name, packed or self

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self._read(len(buffer))
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            if str(error).startswith("Not a gzipped file"):
                return 0  # padding after the last member, which the gzip command ignores too
            raise _BrokenGzipError(
                f"{self._name} is a damaged or incomplete gzip file. Fetch or compress it again."
            ) from None
        except OSError as error:
            raise SitemapError(f"Cannot read {self._name}: {error.strerror or error}.") from None
        self.size += len(data)
        refuse_oversize(self._name, self.size, self._packed.size)
        buffer[: len(data)] = data
        return len(data)


class Source:
    """A file's content, unpacked, as bytes in `stream` or as text.

    It reads forwards only, so that standard input works too, and never past the limits on size.
    """

    def __init__(self, stream: IO[bytes], name: str, encoding: str | None = None) -> None:
        self.name = name
        self._unpacked = self._packed = _Metered(stream.read, name, None)
        self.head, self.stream = _peek(self._packed, _HEAD)
        # Twice: servers often compress a .gz file again.
        for _ in range(2):
            if self.head.startswith(_GZIP):
                start, packed = _peek(self.stream, _SCOUTED)
                self._scout(start)
                self._unpacked = self._gunzip(packed)
                self.head, self.stream = _peek(self._unpacked, _HEAD)
        self._encoding = encoding

    @property
    def size(self) -> int:
        """The bytes read so far, after unpacking."""
        return self._unpacked.size

    @cached_property
    def decoder(self) -> Decoder:
        return Decoder(self.stream, self.head, self.name, self._encoding)

    @property
    def shape(self) -> Shape:
        if self.head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            return "zip"
        if self.head.startswith(b"\xd0\xcf\x11\xe0"):
            raise SitemapError(
                f"{self.name} is an old or password-protected Office file. "
                "Save it as .xlsx with no password, or as CSV."
            )
        start = self.head.decode(self.decoder.encoding, "ignore").lstrip("\ufeff \t\r\n")
        prolog = _PROLOG.match(start)
        if _HTML.match(start, prolog.end() if prolog else 0):
            return "html"
        if re.match(r"<(?!https?://)", start):
            return "xml"
        return "json" if _JSON.match(start) else "text"

    def lines(self) -> Iterator[str]:
        """The text's lines, without their ends."""
        for block in self.decoder.blocks(MAX_LINE + 1):
            lines = block.removesuffix("\n").split("\n")
            if len(lines[-1]) > MAX_LINE:
                raise TooLargeError(
                    f"{self.name} has a line of over {MAX_LINE >> 20} MB. Put one URL on each line."
                )
            yield from lines

    def _gunzip(self, packed: IO[bytes]) -> _Metered:
        return _Metered(gzip.GzipFile(fileobj=packed, mode="rb").read1, self.name, self._packed)

    def _scout(self, start: bytes) -> None:
        """Unpacking is far quicker than parsing, so a bomb is best found before any row is."""
        unpacked = self._gunzip(io.BytesIO(start))
        with suppress(_BrokenGzipError):  # only the start is here
            while unpacked.read(_HEAD):
                pass


def refuse_oversize(name: str, size: int, packed_size: int) -> None:
    if size > MAX_BYTES:
        raise TooLargeError(f"{name} holds over {MAX_BYTES >> 20} MB. Split it into smaller files.")
    if size > max(_FREE_EXPANSION, packed_size * MAX_EXPANSION):
        raise TooLargeError(
            f"{name} unpacks to over {MAX_EXPANSION} times its size, which no real list does. "
            "If you trust it, unpack it first."
        )


def _peek(stream: Any, size: int) -> tuple[bytes, IO[bytes]]:
    """The first bytes, and the whole stream again."""
    # `peek` reads once. The inner reader makes that a full read, however a pipe cuts it up.
    whole = io.BufferedReader(io.BufferedReader(stream), size)
    return whole.peek(), whole
