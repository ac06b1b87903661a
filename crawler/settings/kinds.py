"""The kinds of value that a setting takes, from a flag (text) or from TOML (typed)."""

import math
import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class ValueKind:
    """`convert` raises ValueError with a sentence that says what it expected."""

    metavar: str
    convert: Callable[[Any], Any]
    repeats: bool = False
    commas: bool = False
    is_path: bool = False


def did_you_mean(word: str, known: Iterable[str]) -> str:
    import difflib

    nearest = difflib.get_close_matches(word, list(known), n=1, cutoff=0.0)
    return f"Did you mean '{nearest[0]}'?" if nearest else ""


def many(kind: ValueKind, *, commas: bool = False) -> ValueKind:
    return replace(kind, repeats=True, commas=commas)


def _text(raw: object) -> str:
    if not isinstance(raw, str):
        raise ValueError("expected text in quotes")
    if re.search("[\0\ud800-\udfff]", raw):
        raise ValueError("it holds bytes that are not text")
    return raw.strip()


def text(metavar: str, pattern: str = "(?s).*", expected: str = "") -> ValueKind:
    def convert(raw: object) -> str:
        value = _text(raw)
        if not re.fullmatch(pattern, value):
            raise ValueError(f"expected {expected}")
        return value

    return ValueKind(metavar, convert)


def path(metavar: str) -> ValueKind:
    def convert(raw: object) -> Path:
        value = _text(raw)
        if not value:
            raise ValueError("expected a path")
        try:
            os.fsencode(value)
            return Path(value).expanduser()
        except UnicodeError:
            raise ValueError("this locale has no such letters. Set LC_ALL=C.UTF-8") from None
        except RuntimeError:
            return Path(value)

    return ValueKind(metavar, convert, is_path=True)


def source(metavar: str) -> ValueKind:
    """A path, a URL or "-", kept as text."""
    return replace(text(metavar, ".+", "a path or a URL"), is_path=True)


def choice(*options: str) -> ValueKind:
    def convert(raw: object) -> str:
        value = _text(raw).lower()
        if value not in options:
            raise ValueError(f"expected {', '.join(options)}. {did_you_mean(value, options)}")
        return value

    return ValueKind("|".join(options), convert)


def _measure(raw: object, units: dict[str, float]) -> float:
    """A number with an optional unit, or NaN, which fails every range check."""
    match = re.fullmatch(r"([-+\d._e]*\d)\s*([a-z%]*)", str(raw).strip().lower())
    try:
        return float(match[1]) * units[match[2]] if match else math.nan
    except (ValueError, KeyError):
        return math.nan


def _ranged(
    metavar: str, low: float, high: float, expected: str, units: dict[str, float], to: type = float
) -> ValueKind:
    def convert(raw: object) -> object:
        value = _measure(raw, {"": 1, **units})
        if not low <= value <= high or to(value) != value:
            raise ValueError(f"expected {expected}")
        return to(value)

    return ValueKind(metavar, convert)


def whole(low: int, high: int = 10**12) -> ValueKind:
    bounds = f"of {low:,} or more" if high == 10**12 else f"from {low:,} to {high:,}"
    return _ranged("N", low, high, f"a whole number {bounds}", {}, int)


def number(low: float, high: float, metavar: str = "N") -> ValueKind:
    return _ranged(metavar, low, high, f"a number from {low:,g} to {high:,.0f}", {})


def percent(high: int) -> ValueKind:
    return _ranged("PERCENT", 0, high, f"a percentage from 0 to {high:,}", {"%": 1})


def size(low: int, high: int) -> ValueKind:
    units: dict[str, float] = {"b": 1, "kb": 1e3, "mb": 1e6, "kib": 2**10, "mib": 2**20}
    expected = f"a size from {low:,} to {high:,} bytes, such as 10MB"
    return _ranged("SIZE", low, high, expected, units, int)


def _encoding(raw: object) -> str:
    from sitemap_writer.reading.decoding import is_encoding

    if not is_encoding(name := _text(raw)):
        raise ValueError("expected an encoding such as windows-1250, windows-1251 or utf-8")
    return name


def _switch(raw: object) -> bool:
    if not isinstance(raw, bool):
        raise ValueError("expected true or false, without quotes")
    return raw


SWITCH = ValueKind("", _switch)
ENCODING = ValueKind("NAME", _encoding)
DURATION = _ranged(
    "TIME", 0.001, 1e9, "a time such as 30, 90s, 20m or 2h", {"s": 1, "m": 60, "h": 3600}
)
