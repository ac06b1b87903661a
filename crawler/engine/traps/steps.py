"""How an address differs from that of the page which led to it."""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from crawler.urls.identity import split_origin

_DIGITS = re.compile(r"\d+")
_WORDS = re.compile(r"[^\W\d_]+|\d+").findall
_NAMES = re.compile(r"(?:^|&)([^&=]*)").findall
_YEAR = r"(?:1[6-9]|2[0-4])\d\d"
_IS_YEAR = re.compile(_YEAR).fullmatch
_DAY = re.compile(
    rf"(?<!\d)(?:{_YEAR}(?:\D{{1,7}}[0-3]?\d){{2}}|(?:[0-3]?\d\D{{1,7}}){{2}}{_YEAR}"
    rf"|{_YEAR}[01]\d[0-3]\d|[12]\d{{9}}(?:000)?)(?!\d)"
)


class Address(NamedTuple):
    target: str  # path and query, unescaped
    form: str  # with 0 for each number
    words: tuple[str, ...]  # of the form
    numbers: tuple[str, ...]
    section: str  # the first folder
    shape: tuple[object, ...]  # the same for all pages of one calendar, pager or search


@lru_cache(maxsize=4096)
def address(url: str) -> Address:
    target = unquote(split_origin(url)[1]).lower()
    form = _DIGITS.sub("0", target)
    path, _, query = form.partition("?")
    segments = path.strip("/").split("/")
    section = "" if len(segments) == 1 else "0" if "0" in segments[0] else segments[0]
    # Not by the section, where that can be helped: each room of a hotel may have its own calendar.
    if query:
        shape: tuple[object, ...] = tuple(sorted(set(_NAMES(query)))) if "=" in query else ("?",)
    else:
        shape = len(segments), "0" if "0" in segments[-1] else section
    return Address(
        target, form, tuple(_WORDS(form)), tuple(_DIGITS.findall(target)), section, shape
    )


def added_words(page: Address, before: Address) -> tuple[str, ...]:
    """What the address has on top of the other, as after choosing a filter; else nothing."""
    if len(page.words) <= len(before.words) or not before.words:
        return ()
    left = list(page.words)
    for word in before.words:
        if word not in left:
            return ()
        left.remove(word)
    return tuple(sorted(left))


def is_sibling(page: Address, other: Address) -> bool:
    return page.shape == other.shape and page.section == other.section


def is_dated(page: Address) -> bool:
    return _DAY.search(page.target) is not None


def is_numbered(page: Address) -> bool:
    """Like an item or a page of a list. Days and sets of filters have more numbers."""
    most = 2 if "?" in page.form else 3
    return 0 < len(page.numbers) <= most and not is_dated(page)


def is_derived(page: Address, before: Address) -> bool:
    """Whether a template could have made the link out of the address before it."""
    return (
        is_sibling(page, before)
        or bool(added_words(page, before))
        or is_dated(page)
        or page.form.partition("?")[0] == before.form.partition("?")[0] != "/"
        or (bool(before.numbers) and set(before.numbers) <= set(page.numbers))
        or any(_IS_YEAR(number) and number in page.numbers for number in before.numbers)
    )
