"""A stream of unknown content: unpacked within bounds, decoded, and told apart by its start."""

import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import IO, Literal

from sitemap_writer.errors import SitemapError
from sitemap_writer.reading.decoding import Decoder

MAX_BYTES = 512 * 2**20
MAX_LINE = 2**20
# Real sitemaps shrink up to about a hundredfold; a bomb, a thousandfold.
MAX_EXPANSION = 300
_FREE_EXPANSION = 64 * 2**20
_CHUNK = 2**16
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


class Source:
    """Reads forwards only, so that standard input works too."""

    def __init__(self, stream: IO[bytes], name: str) -> None:
        self.name = name
        self.size = 0  # bytes read so far, after decompression
        self._packed_size = 0
        self.head, chunks = _peek(self._read(stream))
        # Twice: servers often compress a .gz file again.
        for _ in range(2):
            if self.head.startswith(_GZIP):
                packed, chunks = _peek(chunks, _SCOUTED)
                self._scout(packed)
                self.head, chunks = _peek(self._gunzip(chunks))
        self.chunks = self._measure(chunks)
        self.decoder = Decoder(self.head, name)

    @property
    def shape(self) -> Shape:
        if self.head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            return "zip"
        if self.head.startswith(b"\xd0\xcf\x11\xe0"):
            raise SitemapError(
                f"{self.name} is an old or password-protected Office file. "
                "Save it as .xlsx with no password, or as CSV."
            )
        start = self.head.decode(self.decoder.stated or "utf-8", "ignore").lstrip("\ufeff \t\r\n")
        prolog = _PROLOG.match(start)
        if _HTML.match(start, prolog.end() if prolog else 0):
            return "html"
        if re.match(r"<(?!https?://)", start):
            return "xml"
        return "json" if _JSON.match(start) else "text"

    def blocks(self) -> Iterator[str]:
        return self.decoder.decode(self.chunks)

    def lines(self) -> Iterator[str]:
        """The text's lines, without their ends."""
        rest, after_return = "", False
        for block in filter(None, self.blocks()):
            text = block.removeprefix("\n") if after_return else block
            after_return = block.endswith("\r")
            *lines, rest = (rest + text).replace("\r\n", "\n").replace("\r", "\n").split("\n")
            yield from lines
            if len(rest) > MAX_LINE:
                raise TooLargeError(
                    f"{self.name} has a line of over {MAX_LINE >> 20} MB. Put one URL on each line."
                )
        if rest:
            yield rest

    def _read(self, stream: IO[bytes]) -> Iterator[bytes]:
        try:
            while chunk := stream.read(_CHUNK):
                self._packed_size += len(chunk)
                yield chunk
        except OSError as error:
            raise SitemapError(f"Cannot read {self.name}: {error.strerror or error}.") from None

    def _scout(self, packed: bytes) -> None:
        """Unpacking is far quicker than parsing, so a bomb is best found before any row is."""
        size = 0
        with suppress(_BrokenGzipError):  # only the start is here
            for chunk in self._gunzip([packed]):
                size += len(chunk)
                refuse_oversize(self.name, size, self._packed_size)

    def _gunzip(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        inflater = zlib.decompressobj(wbits=31)
        problem = f"{self.name} is a damaged or incomplete gzip file. Fetch or compress it again."
        try:
            for data in chunks:
                while data:
                    if inflater.eof:
                        if not _GZIP.startswith(data[:2]):
                            return  # padding after the last member, which gzip ignores too
                        inflater = zlib.decompressobj(wbits=31)
                    yield inflater.decompress(data, _CHUNK)
                    data = inflater.unused_data if inflater.eof else inflater.unconsumed_tail
        except zlib.error:
            raise _BrokenGzipError(problem) from None
        if not inflater.eof:
            raise _BrokenGzipError(problem)

    def _measure(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        for chunk in chunks:
            self.size += len(chunk)
            refuse_oversize(self.name, self.size, self._packed_size)
            yield chunk


def refuse_oversize(name: str, size: int, packed_size: int) -> None:
    if size > MAX_BYTES:
        raise TooLargeError(f"{name} holds over {MAX_BYTES >> 20} MB. Split it into smaller files.")
    if size > max(_FREE_EXPANSION, packed_size * MAX_EXPANSION):
        raise TooLargeError(
            f"{name} unpacks to over {MAX_EXPANSION} times its size, which no real list does. "
            "If you trust it, unpack it first."
        )


def _peek(chunks: Iterator[bytes], size: int = _CHUNK) -> tuple[bytes, Iterator[bytes]]:
    """The first bytes, and the whole stream again."""
    head = bytearray()
    for chunk in chunks:
        head += chunk
        if len(head) >= size:
            break
    return bytes(head), chain([bytes(head)], chunks)
