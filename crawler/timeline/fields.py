"""A page's fields, and how two sets of them differ. Pure, so it serves any two crawls."""

from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from crawler.model import Directive, Pointer

if TYPE_CHECKING:
    from crawler.audit.facts.model import Details

Value = str | int | None  # None where the page has none
# A field that a crawl did not look at is absent, and so cannot differ.
Fields = Mapping[str, Value]

EXTRACTED = "extracted:"  # and the column's name


class Field(StrEnum):
    """Stored and printed by these names."""

    STATUS = "status"
    VERDICT = "verdict"
    CANONICAL = "canonical"
    ROBOTS = "robots"
    TITLE = "title"
    DESCRIPTION = "description"
    H1 = "h1"
    HREFLANG = "hreflang"
    STRUCTURED_DATA = "structured_data"
    ROBOTS_TXT = "robots_txt"  # the whole file, as a field of its own URL


class Measure(StrEnum):
    """Further fields of a comparison of two crawls. They shift too often for a timeline."""

    WORDS = "words"
    DEPTH = "depth"
    INLINKS = "inlinks"  # the other pages that link to it
    TEXT = "text"  # from 100 to the percentage that is still the same


class FieldChange(NamedTuple):
    url: str
    field: str
    old: Value
    new: Value


def differences(url: str, old: Fields, new: Fields) -> Iterator[FieldChange]:
    for field, value in new.items():
        if old.get(field, value) != value:
            yield FieldChange(url, field, old[field], value)


def head_fields(
    title: str, directives: Iterable[Directive], canonicals: Iterable[Pointer]
) -> dict[str, Value]:
    """What every crawl reads from a page that answers 200."""
    return {
        Field.CANONICAL: _joined(each.url for each in canonicals),
        Field.ROBOTS: _joined(map(_spelled, directives), "; "),
        Field.TITLE: title or None,
    }


def audit_fields(details: "Details") -> dict[str, Value]:
    from crawler.audit.facts.columns import EMPTY, TOO_SLOW

    return {
        Field.DESCRIPTION: next(iter(details.descriptions), None),
        Field.H1: next(iter(details.h1s), None),
        Field.HREFLANG: hreflang_field(details.hreflang),
        Field.STRUCTURED_DATA: _joined(details.structured_data),
        **{
            EXTRACTED + name: None if value in ("", EMPTY) else value
            for name, value in details.extracted.items()
            if value != TOO_SLOW
        },
    }


def hreflang_field(versions: Iterable[tuple[str, str]]) -> str | None:
    return _joined(f"{code.lower()} {url}" for code, url in versions)


def robots_txt_changes(old: str, new: str) -> list[str]:
    """The lines that it lost and gained, each after - or +."""
    from difflib import unified_diff

    lines = list(unified_diff(old.splitlines(), new.splitlines(), n=0))[2:]
    return [f"{line[0]} {line[1:]}" for line in lines if line[0] != "@" and line[1:].strip()]


def _joined(values: Iterable[str], separator: str = ", ") -> str | None:
    """Neither order nor repetition means anything to a search engine."""
    return separator.join(sorted(set(filter(None, values)))) or None


def _spelled(directive: Directive) -> str:
    rules = ", ".join(filter(None, map(str.strip, directive.value.lower().split(","))))
    source = {"": "X-Robots-Tag: ", "robots": ""}.get(directive.name, f"{directive.name}: ")
    return rules and source + rules
