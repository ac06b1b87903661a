"""A log's lines as ASCII, whatever its compression and its way of escaping."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

from crawler.errors import UsageError

_BLOCK_BYTES = 2**17
_LONGEST_LINE = 2**20
_UNPACKERS: dict[bytes, Callable[[io.BufferedReader], io.BufferedIOBase]] = {
    b"\x1f\x8b": lambda file: gzip.GzipFile(fileobj=file),
    b"BZh": bz2.BZ2File,
    b"\xfd7zXZ": lzma.LZMAFile,
}
_HEX_ESCAPE = re.compile(rb"\\x(?=[0-9A-Fa-f]{2})")
_NOT_ASCII = re.compile(rb"[\x80-\xff]")


class LogFile:
    """It is read once, from start to end, so it may be a pipe."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.is_cut_off = False  # its compressed data ends early

    def blocks(self) -> Iterator[list[str]]:
        rest = b""
        for block in self._unpacked():
            whole, newline, rest = (rest + block).rpartition(b"\n")
            if newline:
                yield _lines(whole)
            elif len(rest) > _LONGEST_LINE:
                yield _lines(rest)
                rest = b""
        if rest:
            yield _lines(rest)

    def _unpacked(self) -> Iterator[bytes]:
        try:
            with self.path.open("rb") as file:
                head = file.peek()
                packed = (each(file) for key, each in _UNPACKERS.items() if head.startswith(key))
                stream = next(packed, file)
                while block := stream.read1(_BLOCK_BYTES):
                    yield block.replace(b"\0", b"")  # logrotate's copytruncate can leave a hole
        except EOFError:
            self.is_cut_off = True
        except (OSError, zlib.error, lzma.LZMAError) as error:
            if reason := getattr(error, "strerror", None):
                raise UsageError(f"Cannot read {self.path}: {reason}. Check the path.") from None
            raise UsageError(
                f"{self.path} is damaged, and cannot be unpacked. Copy it again, or leave it out."
            ) from None


def _lines(data: bytes) -> list[str]:
    """Escapes become those of a URL, so that each quote that is left ends a field."""
    if b"\\" in data:
        data = _HEX_ESCAPE.sub(b"%", data.replace(b"\\\\", b"%5C").replace(b'\\"', b"%22"))
    if not data.isascii():
        data = data.removeprefix(b"\xef\xbb\xbf")
        data = _NOT_ASCII.sub(lambda byte: b"%%%02X" % byte[0][0], data)
    return data.replace(b"\r", b"").decode("ascii").split("\n")
