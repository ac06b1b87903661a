"""A set of strings that takes about ten bytes for each."""

from collections import defaultdict

from xxhash import xxh3_128_digest


class DigestSet:
    """Keeps 80 bits of each string's hash: 16 choose a bucket, and 64 are packed into it.

    Among ten million strings, the chance of any false match is about one in a billion.
    """

    def __init__(self) -> None:
        self._buckets: defaultdict[bytes, bytearray] = defaultdict(bytearray)

    def add(self, text: str) -> bool:
        """Whether the string is new."""
        digest = xxh3_128_digest(text.encode())
        bucket = self._buckets[digest[:2]]
        if digest[8:] in bucket:
            return False
        bucket += digest[8:]
        return True

    def __contains__(self, text: str) -> bool:
        digest = xxh3_128_digest(text.encode())
        return digest[8:] in self._buckets.get(digest[:2], b"")
