"""Which fragments name a place on a page, and which only carry something to a script."""

import re
from collections.abc import Collection
from urllib.parse import unquote

_ESCAPINGS = 3
# Routes; parameters, plain, as JSON or as its Base64; dummies; and the top, which every page has.
_IS_NO_PLACE = re.compile(r"(?s)[!/?.~]|eyJ|.*(?:[=&{\\]|%u00)|(?i:top|0|_)?\Z").match
_SEPARATORS = ":;,|/["


def place_named(fragment: str) -> str:
    """Empty if it can name none."""
    fragment = fragment.partition(":~:")[0].strip()  # what follows is text to highlight
    return "" if _IS_NO_PLACE(_decoded(fragment)) else fragment


def is_missing(places: Collection[str], fragment: str) -> bool:
    """Whether it is meant for one of a page's `places`, and a browser would find none.

    With a separator that no id on the page has, as in #tab:2 or #15/50.08/14.42, it is a list of
    values.
    """
    if fragment in places or unquote(fragment) in places or not place_named(fragment):
        return False
    separators = filter(_decoded(fragment).__contains__, _SEPARATORS)
    return all(any(each in place for place in places) for each in separators)


def _decoded(fragment: str) -> str:
    for _ in range(_ESCAPINGS if "%" in fragment else 0):
        fragment = unquote(fragment)
    return fragment
