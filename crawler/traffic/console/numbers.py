"""Counts and positions, as any locale writes them. What a spreadsheet has spoilt is refused."""

import re
from collections.abc import Sequence

from sitemap_writer.reading.tables.table import NO_VALUE

_GROUP_MARKS = ".,'’ \xa0\u2009\u202f"
# India groups by two above the thousands.
_COUNT = re.compile(
    rf"(?P<whole>\d{{1,12}}|(?!0)\d{{1,3}}(?P<mark>[{_GROUP_MARKS}])(?:\d{{2,3}}(?P=mark)){{,3}}\d{{3}})"
    r"(?:[.,]0{1,2})?"
)
_DECIMAL = re.compile(r"(?:0|(?!0)\d{1,3})(?:[.,٫]\d+)?(?:[Ee][+-]0[0-2])?")
_DATE = re.compile(r"\d+[./ -]+(?:\d+[./ -]+\d*.*|[^\W\d]+\.?)|[^\W\d]+[./ -]+\d+|0\d[./]\d+")
_SERIAL_DATE = re.compile(r"\d{5}(?:[.,]0+)?")
_THREE_ZEROS = re.compile(r"\d+([.,])000")


class SpoiltNumberError(ValueError):
    """Its text says what is wrong, to follow the value in a message."""


def is_empty(text: str) -> bool:
    return text.lower() in NO_VALUE


def read_count(text: str) -> int | None:
    """A count is whole, so 1.234 and 1,234 both have four digits."""
    if is_empty(text):
        return None
    if match := _COUNT.fullmatch(text):
        return int(re.sub(r"\D", "", match["whole"]))
    raise SpoiltNumberError("is not a whole number. A spreadsheet may have changed it")


def without_zero_decimals(counts: Sequence[str], decimals: Sequence[str]) -> Sequence[str]:
    """A column in which all end like 5.000 is told from thousands by the file's other numbers."""
    matches = [_THREE_ZEROS.fullmatch(text) for text in counts if not is_empty(text)]
    marks = {match and match[1] for match in matches}
    if None in marks or len(marks) != 1:
        return counts
    decimal_marks = set(re.findall(r"\d([.,])\d", " ".join(decimals)))
    if len(decimal_marks) != 1:
        raise SpoiltNumberError("could have three decimals or be in thousands")
    return [text[:-4] for text in counts] if marks == decimal_marks else counts


def read_decimal(text: str) -> float | None:
    """None unless it is a small number, in which a point or a comma can only be decimal."""
    return float(re.sub("[,٫]", ".", text)) if _DECIMAL.fullmatch(text) else None


def read_position(text: str) -> float | None:
    """Zero stands for no position, in a period without impressions."""
    position = read_decimal(text)
    if is_empty(text) or position == 0:
        return None
    if position is not None and position >= 1:
        return position
    if _DATE.fullmatch(text) or _SERIAL_DATE.fullmatch(text):
        # 3.5 and 3.05 both become 3 May, so it cannot be turned back.
        raise SpoiltNumberError("is a position that a spreadsheet has turned into a date")
    raise SpoiltNumberError("is not a position. A spreadsheet may have changed it")
