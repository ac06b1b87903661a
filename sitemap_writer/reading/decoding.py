"""Bytes to text, for files saved by any editor or spreadsheet."""

import codecs
import re
from collections.abc import Iterable, Iterator

from sitemap_writer.errors import SitemapError

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DECLARATION = re.compile(rb"""\s*<\?xml[^>]{0,100}?encoding\s*=\s*["']([\w.:-]{1,40})["']""")
_HIGH_BYTES = bytes(range(128, 256))
_TYPOGRAPHY = "\xa0–—‘’‚“”„«»…€£©®™°·•§×"
_WESTERN = ("äöüßé", "àâçéèêëîïôùûüœ", "áéíóúñü¿¡", "ãõáàâçéêíóôú", "àèéìòù", "åäöæøé")
_CENTRAL = ("áčďéěíňóřšťúůýž", "áäčďéíĺľňóôŕšťúýž", "ąćęłńóśźż", "áéíóöőúüű", "čćđšž", "ăâîşţ")
# A code page is plausible when the letters that it yields belong to one language.
_ALPHABETS = {
    "windows-1252": _WESTERN,
    "windows-1250": _CENTRAL,
    "windows-1254": ("çğıİöşüâ",),
    "macintosh": _WESTERN,
}


def declared_encoding(head: bytes) -> str | None:
    """The encoding that an XML declaration names."""
    match = _DECLARATION.match(head.removeprefix(codecs.BOM_UTF8))
    return match[1].decode() if match else None


def _stated_encoding(head: bytes) -> str | None:
    """An encoding other than UTF-8 that the first bytes leave no doubt about."""
    for bom, encoding in _BOMS:
        if head.startswith(bom):
            return encoding
    even, odd = head[0:400:2], head[1:400:2]
    if odd.count(0) > len(odd) / 2 and even.count(0) < len(even) / 10:
        return "utf-16-le"
    if even.count(0) > len(even) / 2 and odd.count(0) < len(odd) / 10:
        return "utf-16-be"
    declared = declared_encoding(head)
    if not declared or declared.lower().startswith("utf") or head.startswith(codecs.BOM_UTF8):
        return None
    try:
        # Python also has codecs, such as `unicode_escape`, that are no character sets.
        return declared if rb"<\u0041".decode(declared, "ignore") == r"<\u0041" else None
    except (LookupError, ValueError):
        return None


def _guess_code_page(data: bytes) -> str:
    letters = len(re.findall(rb"[\xc0-\xff]", data))
    if sum(map(len, re.findall(rb"[\xc0-\xff]{4,}", data))) > letters / 2:
        return "windows-1251"  # whole words with no ASCII letter
    high = re.sub(rb"[\x00-\x7f]+", b"", data)[:2000]

    def fit(encoding: str) -> int:
        text = high.decode(encoding, "replace")
        known = (letters + letters.upper() + _TYPOGRAPHY for letters in _ALPHABETS[encoding])
        return max(sum(character in alphabet for character in text) for alphabet in known)

    return max(_ALPHABETS, key=fit)


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True


class Decoder:
    """Decodes a stream. Lines that are not UTF-8 are read in the likeliest Windows code page."""

    def __init__(self, head: bytes, name: str) -> None:
        self._name = name
        self.stated = _stated_encoding(head)
        self.guessed: str | None = None
        self.guessed_at = 0  # the first line that needed the guess

    def decode(self, chunks: Iterable[bytes]) -> Iterator[str]:
        blocks = codecs.iterdecode(chunks, self.stated) if self.stated else self._mixed(chunks)
        try:
            for block in blocks:
                if "\0" in block:
                    raise SitemapError(
                        f"{self._name} is a binary file, not text. Save it as UTF-8 text or CSV."
                    )
                # Files joined with `cat` have a BOM at each seam.
                yield block.replace("\ufeff", "")
        except UnicodeError:
            raise SitemapError(
                f"{self._name} is cut short or is not valid {self.stated}. Save it again as UTF-8."
            ) from None

    def _mixed(self, chunks: Iterable[bytes]) -> Iterator[str]:
        line, rest = 1, b""
        for chunk in chunks:
            data = rest + chunk
            whole = data.rstrip(_HIGH_BYTES)  # never cut through a character
            if not whole and rest:
                whole = data[: _last_character(data)]
            rest = data[len(whole) :]
            yield self._block(whole, line)
            line += whole.count(b"\n")
        yield self._block(rest, line)

    def _block(self, data: bytes, first_line: int) -> str:
        try:
            return data.decode()
        except UnicodeDecodeError as error:
            lines = data.splitlines(keepends=True)
            if self.guessed is None:
                self.guessed = _guess_code_page(b"".join(x for x in lines if not _is_utf8(x)))
                self.guessed_at = first_line + data.count(b"\n", 0, error.start)
        code_page = self.guessed
        return "".join(x.decode("utf-8" if _is_utf8(x) else code_page, "replace") for x in lines)


def _last_character(data: bytes) -> int:
    """Where the last UTF-8 character starts."""
    starts = (i for i in range(max(len(data) - 4, 0), len(data)) if data[i] >= 0xC0)
    return max(starts, default=len(data))


def decode_text(data: bytes, name: str) -> str:
    """A hand-edited file as text, with no BOM and with `\\n` for every kind of line end."""
    text = "".join(Decoder(data[:1024], name).decode([data]))
    return text.replace("\r\n", "\n").replace("\r", "\n")
