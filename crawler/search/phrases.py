"""From what a person types to the expressions that find it, however a page spells it.

The tolerance lies in the expression, since folding each page's text takes several times as long.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from crawler.page.content.text import BREAK

# Soft hyphens, zero-width characters and marks of direction.
INVISIBLE = "\xad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"

_AS_TYPED = str.maketrans("‘’‚ʼ“”„«»‐–—−", '\'\'\'\'"""""----', INVISIBLE)
_LONGEST_UNIT = 3  # characters that one may stand for, as in ﬃ
_SPACE = rf"[\s{BREAK}{INVISIBLE}]++"
_GAP = f"[{BREAK}{INVISIBLE}]*+"
# A tag may stand within a word, but digits on both sides of one are two numbers, as in a pager.
_GAP_IN_NUMBER = f"[{INVISIBLE}]*+"


def phrase_expressions(phrase: str, *, is_case_sensitive: bool) -> dict[str, str]:
    """For a text in NFC, one for each character that a match may start with. Empty for a blank.

    Python finds a fixed first character four times as fast as one of a set.
    """
    typed = " ".join(_folded(phrase, is_case_sensitive).split())
    if not typed:
        return {}
    spellings = defaultdict(set)
    for character in {*map(chr, range(0x10000)), *typed, *typed.upper()}:
        if (unit := _folded(character, is_case_sensitive)) and unit in typed:
            spellings[unit].add(character)
    first, *rest = _units(typed, spellings)
    starts = dict.fromkeys(spellings[first], _after([first, *rest], spellings))
    if len(first) > 1:
        starts |= dict.fromkeys(spellings[first[0]], _after([*first, *rest], spellings))
    return {start: re.escape(start) + tail for start, tail in starts.items()}


def _folded(text: str, is_case_sensitive: bool) -> str:
    text = unicodedata.normalize("NFKC", text)
    if not is_case_sensitive:
        text = unicodedata.normalize("NFKC", text.casefold().replace("i\u0307", "i"))
        text = text.replace("ı", "i")  # in Turkish, I is its capital, and İ that of i
    return text.translate(_AS_TYPED)


def _units(typed: str, spellings: dict[str, set[str]]) -> Iterator[str]:
    """Its characters, but together where a page may have one for several, as ß for ss."""
    while typed:
        starts = (typed[:size] for size in range(_LONGEST_UNIT, 1, -1))
        unit = next((each for each in starts if each in spellings and " " not in each), typed[0])
        yield unit
        typed = typed[len(unit) :]


def _after(units: Sequence[str], spellings: dict[str, set[str]]) -> str:
    """The expression for all but the first."""
    return "".join(
        _gap(before, unit) + _any_spelling(unit, spellings) for before, unit in pairwise(units)
    )


def _any_spelling(unit: str, spellings: dict[str, set[str]]) -> str:
    if unit == " ":
        return _SPACE
    single = f"[{''.join(map(re.escape, sorted(spellings[unit])))}]"
    if len(unit) == 1:
        return single
    return f"(?:{_any_spelling(unit[0], spellings)}{_after(unit, spellings)}|{single})"


def _gap(before: str, unit: str) -> str:
    if " " in (before, unit):
        return ""
    return _GAP_IN_NUMBER if before[-1].isdigit() and unit[0].isdigit() else _GAP
