"""Find the first pattern that matches a path: an index shortlists, Protego has the last word."""

from collections import defaultdict
from collections.abc import Sequence

from protego import Protego

_GRAM = 4  # most characters in a key of the index of wildcard patterns
_FEW = 48  # up to this many wildcard patterns, trying each is quicker than that index


class Matcher:
    """Normalised patterns, known by their position in the sequence given.

    The shortlist leaves a pattern out only when the path lacks text that the pattern requires,
    so it changes the speed and never the answer.
    """

    def __init__(self, patterns: Sequence[str]) -> None:
        self._patterns = patterns
        self._parsers: dict[int, Protego] = {}
        self._by_prefix: dict[str, list[int]] = defaultdict(list)
        self._by_gram: dict[str, list[tuple[list[str], int]]] = defaultdict(list)
        self._scanned: list[tuple[str, int]] = []
        wildcards = []
        for position, pattern in enumerate(patterns):
            if not pattern.startswith(("/", "*")):
                continue  # every path starts with a slash, so this matches none
            pieces = pattern.removesuffix("$").split("*")
            if any(pieces[1:]):
                wildcards.append((pieces, position))
            else:
                self._by_prefix[pieces[0]].append(position)
        self._prefix_lengths = sorted({len(prefix) for prefix in self._by_prefix})
        for pieces, position in wildcards:
            if len(wildcards) > _FEW:
                self._index_by_gram(pieces, position)
            else:
                self._scanned.append((max(reversed(pieces), key=len), position))
        self._gram_lengths = {len(gram) for gram in self._by_gram}

    def first(self, path: str) -> int | None:
        """Return the position of the first pattern that matches a normalised path."""
        if shortlist := self._shortlist(path):
            target = "/" + _as_hex(path)
            for position in sorted(shortlist):
                if not self._parser(position).can_fetch(target, "*"):
                    return position
        return None

    def _index_by_gram(self, pieces: list[str], position: int) -> None:
        """File a pattern under the scrap of its text that the fewest others are filed under."""
        needles = sorted(dict.fromkeys(filter(None, pieces)), key=len, reverse=True)
        grams = (gram for needle in needles for gram in _grams(needle, min(len(needle), _GRAM)))
        rarest = min(grams, key=lambda gram: len(self._by_gram.get(gram, ())))
        self._by_gram[rarest].append((needles, position))

    def _shortlist(self, path: str) -> list[int]:
        found = [position for needle, position in self._scanned if needle in path]
        by_prefix, size = self._by_prefix, len(path)
        for length in self._prefix_lengths:
            if length > size:
                break
            if path[:length] in by_prefix:
                found += by_prefix[path[:length]]
        for length in self._gram_lengths:
            for gram in self._by_gram.keys() & _grams(path, length):
                filed = self._by_gram[gram]
                found += [at for needles, at in filed if all(map(path.__contains__, needles))]
        return found

    def _parser(self, position: int) -> Protego:
        """Protego names no rule, so each pattern gets a parser of its own, made on first use."""
        if position not in self._parsers:
            pattern = self._patterns[position]
            pieces = map(_as_hex, pattern.removesuffix("$").split("*"))
            value = "/" + "*".join(pieces) + ("$" if pattern.endswith("$") else "")
            self._parsers[position] = Protego.parse(f"User-agent: *\nDisallow: {value}")
        return self._parsers[position]


def _grams(text: str, length: int) -> list[str]:
    return [text[start : start + length] for start in range(len(text) - length + 1)]


def _as_hex(text: str) -> str:
    """Spell `/a?` as `2f-61-3f`, which Protego takes as it is.

    Left to itself it would merge `%3F` with `?`, and `%E8` with `%F8`. The dashes keep a match
    from starting in the middle of a character.
    """
    return text.encode("ascii").hex("-")
