"""Counting a page's words, and sketching them so that pages can be compared without their text.

A sketch is a one-permutation MinHash of the page's runs of three words: each run falls into one
of 256 bins by its hash, and a bin keeps one byte of its highest hash, or 0 if it is empty.
"""

import re
from itertools import repeat

from xxhash import xxh3_64_intdigest, xxh32_intdigest

SKETCH_BYTES = 256
_FEWEST_SKETCHED = 50
# Kana and ideographs, which are written without spaces. Each counts as a word.
_UNSPACED = re.compile("([\u3040-\u30ff\u3400-\u9fff])")
_BINS = range(SKETCH_BYTES)


def read_wording(text: str) -> tuple[int, int | None, bytes]:
    """The number of words, a hash of them, and their sketch if there are enough."""
    if not text.isascii():
        text = _UNSPACED.sub(r" \1 ", text.replace("\xa0", " "))
    words = text.encode(errors="replace").split()
    if not words:
        return 0, None, b""
    sketch = _sketch(words) if len(words) >= _FEWEST_SKETCHED else b""
    return len(words), xxh3_64_intdigest(b" ".join(words)) >> 1, sketch


def _sketch(words: list[bytes]) -> bytes:
    runs = map(b" ".join, zip(words, words[1:], words[2:], strict=False))
    highest = {value & 255: value for value in sorted(map(xxh32_intdigest, runs))}
    return bytes([value and (value >> 8) % 255 + 1 for value in map(highest.get, _BINS, repeat(0))])


def similarity(first: bytes, second: bytes) -> float:
    """An estimate of the share of runs that two sketched texts have in common."""
    one, other = int.from_bytes(first), int.from_bytes(second)
    unused = (one | other).to_bytes(SKETCH_BYTES).count(0)
    equal = (one ^ other).to_bytes(SKETCH_BYTES).count(0)
    return (equal - unused) / (SKETCH_BYTES - unused)
