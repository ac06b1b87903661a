"""How two crawls' views of one page differ, beyond how they spell and count."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from crawler.compare.addresses import Addresses
from crawler.model import Verdict
from crawler.timeline.fields import Field, FieldChange, Fields, Measure, Value, differences
from crawler.urls.identity import identity

# Another tool holds such pages to be indexable, with no change to them.
OUR_JUDGEMENTS = (Verdict.DUPLICATE, Verdict.TRAP, Verdict.NOT_A_PAGE, Verdict.EXCLUDED)
_WITH_ADDRESSES = (Field.CANONICAL, Field.HREFLANG)
_URL = re.compile(r"https?://.*")
_HEADER = "X-Robots-Tag: "


@dataclass(frozen=True)
class Leeway:
    """What the other side's fields cannot be held to."""

    is_export: bool = False  # it has only a page's first canonical
    is_foreign: bool = False  # it counts links and judges pages its own way
    knows_headers: bool = True
    extra_words: int | None = None  # how many more it usually counts; None if it counts as we do


def page_changes(
    url: str, old: Fields, new: Fields, addresses: Addresses, leeway: Leeway
) -> Iterator[FieldChange]:
    """Values are given as each side has them."""
    changed = {each.field for each in differences(url, old, new)}
    if addresses.rules:  # an address that has stayed as it was may be one that should have moved
        changed.update(name for name in _WITH_ADDRESSES if old.get(name) and name in new)
    for name in changed:
        if not _is_same(name, old[name], new[name], addresses, leeway):
            yield FieldChange(url, name, old[name], new[name])


def _is_same(name: str, old: Value, new: Value, addresses: Addresses, leeway: Leeway) -> bool:
    if name in _WITH_ADDRESSES:
        if isinstance(old, str) and " " not in old and addresses.mapped(old) == new:
            return True
        before, now = _entries(old, addresses.mapped), _entries(new, addresses.same)
        is_first = leeway.is_export and name == Field.CANONICAL and bool(before & now)
        return before == now or is_first
    if name == Field.ROBOTS:
        return _directives(old, leeway) == _directives(new, leeway)
    if name == Field.VERDICT:
        return leeway.is_foreign and old == Verdict.LISTED and new in OUR_JUDGEMENTS
    if isinstance(old, int) and isinstance(new, int):
        if name == Measure.WORDS and leeway.extra_words is not None:
            return _is_near(max(0, old - leeway.extra_words), new, least=30) or old == new
        return name == Measure.INLINKS and leeway.is_foreign and _is_near(old, new, least=1)
    if old is None or new is None:
        return False
    before_text, text = str(old), str(new)
    if "//" in before_text:
        before_text, text = addresses.in_text(before_text), addresses.in_text(text)
    return before_text.split() == text.split()


def _entries(value: Value, translate: Callable[[str], str]) -> set[str]:
    entries = str(value).split(", ") if value else ()
    return {_URL.sub(lambda url: identity(translate(url[0])), entry) for entry in entries}


def _directives(value: Value, leeway: Leeway) -> set[str]:
    parts = str(value).split("; ") if value else ()
    return {part for part in parts if leeway.knows_headers or not part.startswith(_HEADER)}


def _is_near(old: int, new: int, *, least: int) -> bool:
    return abs(old - new) <= max(least, max(old, new) / 4)
