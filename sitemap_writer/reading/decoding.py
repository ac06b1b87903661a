"""Bytes to text, for files saved by any editor or spreadsheet."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import IO

from sitemap_writer.errors import SitemapError

_BLOCK = 2**16
_DECLARATION = re.compile(rb"""\s*<\?xml[^>]{0,100}?encoding\s*=\s*["']([\w.:-]{1,40})["']""")
_NOT_UTF8 = re.compile("[\udc80-\udcff]")
# What editors and Excel save. Given every code page, chardet takes a short list for a rare one.
_CANDIDATES = (
    *("cp1250", "cp1251", "cp1252", "cp1254", "koi8-r", "mac-roman"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
)


def guess_encoding(data: bytes) -> str:
    """The likeliest encoding of bytes that are not UTF-8. Empty if they are no text."""
    import chardet

    return (chardet.detect(data, include_encodings=_CANDIDATES)["encoding"] or "").lower()


def declared_encoding(head: bytes) -> str | None:
    """The encoding that an XML declaration names."""
    match = _DECLARATION.match(head.removeprefix(codecs.BOM_UTF8))
    return match[1].decode() if match else None


def is_encoding(name: str) -> bool:
    """Python also has codecs, such as `unicode_escape` and `hex`, that are no character sets."""
    try:
        return "<".encode(name).decode(name, "ignore") == "<" and "escape" not in name.lower()
    except (LookupError, ValueError):
        return False


def _whole_encoding(head: bytes, given: str | None) -> str:
    """A file that is marked as Unicode is read as such, whatever was given for the others."""
    if b"\0" in head and (wide := guess_encoding(head)).startswith("utf"):
        return wide
    declared = declared_encoding(head) or ""
    if head.startswith(codecs.BOM_UTF8) or declared.lower().startswith("utf"):
        return "utf-8"
    return given or (declared if is_encoding(declared) else "utf-8")


class Decoder:
    """A stream's text, with no BOM and with `\\n` for every kind of line end.

    In a file read as UTF-8, the lines that are not are read in the `given` encoding, or else in
    a guessed one: lists are often joined from several files.
    """

    def __init__(self, stream: IO[bytes], head: bytes, name: str, given: str | None = None) -> None:
        self.encoding = _whole_encoding(head, given)
        self.guessed: str | None = None
        self.guessed_at = 0  # the first line that needed the guess
        self._name = name
        self._given = given
        errors = "surrogateescape" if self.encoding == "utf-8" else "strict"
        self._text = io.TextIOWrapper(stream, self.encoding, errors)

    def blocks(self, overrun: int = 0) -> Iterator[str]:
        """A block goes on to the end of its last line, for up to `overrun` more characters."""
        line = 1
        try:
            while block := self._text.read(_BLOCK) + self._text.readline(overrun):
                if "\0" in block:
                    raise self._binary()
                block = block.replace("\ufeff", "")  # files joined with `cat` have one at each seam
                if not block.isascii() and (stray := _NOT_UTF8.search(block)):
                    block = self._reread(block, line + block.count("\n", 0, stray.start()))
                line += block.count("\n")
                yield block
        except UnicodeError:
            raise SitemapError(
                f"{self._name} is cut short or is not valid {self._given or self.encoding}. "
                "Save it again as UTF-8."
            ) from None

    def _reread(self, block: str, first_line: int) -> str:
        lines = block.split("\n")
        strays = {x: x.encode(errors="surrogateescape") for x in lines if _NOT_UTF8.search(x)}
        if not self._given and not self.guessed:
            self.guessed, self.guessed_at = guess_encoding(b"\n".join(strays.values())), first_line
        if not (encoding := self._given or self.guessed):
            raise self._binary()
        errors = "strict" if self._given else "replace"
        return "\n".join(strays[x].decode(encoding, errors) if x in strays else x for x in lines)

    def _binary(self) -> SitemapError:
        return SitemapError(
            f"{self._name} is a binary file, not text. Save it as UTF-8 text or CSV."
        )


def decode_text(data: bytes, name: str) -> str:
    """A hand-edited file as text, with no BOM and with `\\n` for every kind of line end."""
    return "".join(Decoder(io.BytesIO(data), data[:1024], name).blocks(len(data)))
