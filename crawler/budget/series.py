"""Telling the pages of one paged list by their addresses, in any language."""

import re
from array import array
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from zlib import crc32

from crawler.urls.families import DIGIT

_NUMBERS = re.compile(rf"{DIGIT}+")
_ENDING = re.compile(r"(/|(/index)?\.[a-z]{3,5})$")
_LONGEST_SUFFIX = 72  # "/страница/12/" takes 53 characters


class Link(NamedTuple):
    """A page, and the one on which it was found."""

    id: int
    url: str
    parent: int
    parent_url: str


class Member(NamedTuple):
    id: int
    series: int
    head: int  # the list's first page; 0 unless that links to this one
    number: int


def page_number(url: str, first: str) -> int | None:
    """If `url` is the address of a list's first page, and then something short with a number."""
    stem = _ENDING.sub("", first)
    suffix = url[len(stem) :]
    if not url.startswith(stem) or len(suffix) > _LONGEST_SUFFIX or suffix[:1].isalnum():
        return None
    numbers = _NUMBERS.findall(suffix)
    return int(numbers[-1][:9]) if numbers else None


def _turn(url: str, other: str) -> tuple[int, int] | None:
    """The two numbers, if the addresses differ in one number and in nothing else."""
    if _NUMBERS.split(url) != _NUMBERS.split(other):
        return None
    pairs = zip(_NUMBERS.findall(url), _NUMBERS.findall(other), strict=True)
    differing = [(int(own[:9]), int(theirs[:9])) for own, theirs in pairs if own != theirs]
    return differing[0] if len(differing) == 1 else None


def members(links: Iterable[Link], series_of: "array[int]") -> Iterator[Member]:
    """`links` come in the order of their depth. `series_of` is filled in, by id."""
    for link in links:
        turn = _turn(link.url, link.parent_url)
        head, number = link.parent, None
        if turn and series_of[link.parent]:
            head, number = 0, turn[0]
        elif turn and turn[1] <= 1:  # the first page has a number too
            number = turn[0]
        elif not turn:
            number = page_number(link.url, link.parent_url)
        if number is not None:
            form = f"{head} {_NUMBERS.sub('', link.url)}"
            series = series_of[link.id] = crc32(form.encode()) if head else series_of[link.parent]
            yield Member(link.id, series, head, number)
