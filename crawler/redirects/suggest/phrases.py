"""A sample of a page's phrases: small enough to hold for every page, and to look pages up by.

The text is cut at punctuation, and after each word that ends in one of a quarter of all letters.
So an edit changes only the phrase that it falls in, and no step runs Python code for each word.
Two pages that keep their lowest hashes have kept the same sample of what they share.
"""

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct
from xxhash import xxh32_intdigest

from crawler.page.content.overlap import Template
from crawler.page.content.text import PageText
from crawler.page.images import image_identity

# In UTF-8: spaces, quotes and dashes that a new template may set otherwise, and the soft hyphen.
_TYPOGRAPHY = re.compile(rb"\xc2[\xa0\xab\xbb]"), re.compile(rb"\xe2[\x80\x81].")
_SOFT_HYPHEN = b"\xc2\xad"
# In UTF-8 these begin the letters of scripts that have no spaces, so each is a word.
_UNSPACED = (0xE0, 0xE1, *range(0xE3, 0xEA))
_SHORTEST = 7  # bytes; any two texts share shorter phrases


def _class_of(byte: int) -> int:
    character = chr(byte)
    if character in ".,;:!?()|":
        return ord("\n")
    if byte in _UNSPACED or (byte < 0x80 and not character.isalnum()):
        return ord(" ")
    if byte < 0x80:
        byte = ord(character.lower())
    return 0 if byte % 4 == 3 and ord("a") <= byte < 0xC0 else byte


_CLASSES = bytes(map(_class_of, range(256)))


class Overlap(Struct, gc=False):
    """Counts of sampled phrases."""

    shared: int
    old: int
    new: int

    @property
    def kept(self) -> float:
        """The share of the old page that the new one holds."""
        return self.shared / self.old if self.shared else 0.0

    @property
    def fills(self) -> float:
        """The share of the new page that comes from the old one."""
        return self.shared / self.new if self.shared else 0.0


def sample_phrases(text: PageText, template: Template, size: int) -> Sequence[int]:
    """The lowest hashes in order. An image's file name counts as a phrase."""
    own = " ".join(template.own_blocks(text)).encode(errors="replace")
    if 0xC2 in own or 0xE2 in own:
        for pattern in _TYPOGRAPHY:
            own = pattern.sub(b" ", own.replace(_SOFT_HYPHEN, b""))
    cut = own.translate(_CLASSES).replace(b"\0 ", b"\0\n")
    phrases = [each for each in cut.translate(None, b" ").split(b"\n") if len(each) >= _SHORTEST]
    phrases += (
        image_identity(address).rpartition("/")[2].encode(errors="replace")
        for address in template.own_images(text)
    )
    return array("I", sorted(set(map(xxh32_intdigest, phrases)))[:size])


def overlaps(old: Sequence[int], others: Iterable[Sequence[int]], size: int) -> Iterator[Overlap]:
    """Each over the range of hashes that both samples cover."""
    shared_with = set(old).intersection
    for new in others:
        limit = min(old[-1] if len(old) == size else 2**32, new[-1] if len(new) == size else 2**32)
        yield Overlap(len(shared_with(new)), bisect_right(old, limit), bisect_right(new, limit))
