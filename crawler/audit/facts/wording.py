"""Counting a page's words, and sketching them so that pages can be compared without their text.

The text is cut into phrases of about four words, after each word that ends in one of a quarter
of all letters; so an edit changes only the phrase that it falls in. A sketch is a one-permutation
MinHash of the phrases: each falls into one of 256 bins by its hash, and a bin keeps one byte of
its highest hash, or 0 if it is empty. No step runs Python code for each word.
"""

import re
import struct

from xxhash import xxh3_64_intdigest, xxh32_intdigest

SKETCH_BYTES = 256
_FEWEST_SKETCHED = 50
# Kana and ideographs, which are written without spaces. Each counts as a word.
_UNSPACED = re.compile("([\u3040-\u30ff\u3400-\u9fff])")
_BEGINS_NO_UNSPACED = bytes(byte for byte in range(256) if not 0xE3 <= byte <= 0xE9)  # in UTF-8
_TO_SPACES = bytes.maketrans(b"\t\n\r\f", b"    ")
_MARK_ENDINGS = bytes(0 if byte % 4 == 3 else byte for byte in range(256))
_NEVER_ZERO = bytes.maketrans(b"\0", b"\1")
_BINS, _EMPTY = bytes(range(SKETCH_BYTES)), bytes(SKETCH_BYTES)


def read_wording(text: str) -> tuple[int, int | None, bytes]:
    """The number of words, a hash of them, and their sketch if there are enough."""
    if not text.isascii():
        text = text.replace("\xa0", " ")
        if text.encode(errors="replace").translate(None, _BEGINS_NO_UNSPACED):  # the search is slow
            text = " ".join(_UNSPACED.split(text))
    spaced = text.encode(errors="replace").translate(_TO_SPACES).strip()
    if not spaced:
        return 0, None, b""
    while len(closer := spaced.replace(b"  ", b" ")) < len(spaced):
        spaced = closer
    words = spaced.count(b" ") + 1
    sketch = _sketch(spaced) if words >= _FEWEST_SKETCHED else b""
    return words, xxh3_64_intdigest(spaced) >> 1, sketch


def _sketch(spaced: bytes) -> bytes:
    hashes = sorted(map(xxh32_intdigest, spaced.translate(_MARK_ENDINGS).split(b"\0 ")))
    packed = struct.pack(f"<{len(hashes)}I", *hashes)
    # A translation table is just this: 256 bins, in which the last value given for each stays.
    return bytes.maketrans(_BINS + packed[::4], _EMPTY + packed[1::4].translate(_NEVER_ZERO))


def similarity(first: bytes, second: bytes) -> float:
    """An estimate of the share of phrases that two sketched texts have in common."""
    one, other = int.from_bytes(first), int.from_bytes(second)
    unused = (one | other).to_bytes(SKETCH_BYTES).count(0)
    equal = (one ^ other).to_bytes(SKETCH_BYTES).count(0)
    return (equal - unused) / (SKETCH_BYTES - unused)
