"""Dates as people and spreadsheets write them, respelled for the parser of standard forms."""

import re
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from typing import Literal

from sitemap_writer.dates import full_year, parse_date
from sitemap_writer.errors import SitemapError
from sitemap_writer.reading.rows import quote

Order = Literal["day first", "month first"]

_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)[.日]?")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?=$|\D.*:)")
# A weekday in any language, the ending of an ordinal, and a comma after the month.
_ORNAMENTS = re.compile(
    r"^[a-z]+,? (?=\d\S*[ -][a-z]{3}|[a-z])|(?<=\d)(?:st|nd|rd|th|\.)(?=[ ,-])|(?<=[a-z]),", re.I
)
_NO_DAY = re.compile(r"\d{4}(-\d\d)?")
_EXCEL_SERIAL = re.compile(r"[3-6]\d{4}(?:[.,]\d+)?")


class AmbiguousDateError(ValueError):
    """The day and the month could be either way round."""


class DaylessDateError(ValueError):
    """Only a year or a month is given."""


def read_date(text: str, order: Order | None = None) -> datetime | date:
    """Raises ValueError for what is no date, and never guesses at 01/02/2024."""
    if _ISO.match(text):
        try:
            return date.fromisoformat(text) if len(text) == 10 else datetime.fromisoformat(text)
        except ValueError:
            pass
    text = " ".join(text.split())
    if _EXCEL_SERIAL.fullmatch(text):
        seconds = round(float(text.replace(",", ".")) * 86_400)
        moment = datetime(1899, 12, 30) + timedelta(seconds=seconds)
        return moment if seconds % 86_400 else moment.date()
    if _NO_DAY.fullmatch(text):
        raise DaylessDateError(text)
    standard = _respelled(text, order)
    try:
        found = parse_date(standard)
    except ValueError:
        if ":" not in text:
            raise
        # Zones that the parser does not know, in a feed or as JavaScript prints them.
        return parse_rfc822(text.replace("GMT+", "+").replace("GMT-", "-"))
    if isinstance(found, datetime) and ":" not in text:
        raise ValueError(text)  # such as the article number 20240201-1
    return found


def known_date(text: str, order: Order | None = None) -> datetime | date | None:
    """None for what databases put for "no date": 0000-00-00, year 1, the epoch, year 9999."""
    if text.startswith(("0000-00-00", "-0001-")):
        return None
    moment = read_date(text, order)
    return moment if 1970 < moment.year < 9999 else None


def parse_rfc822(text: str) -> datetime:
    from email.utils import parsedate_to_datetime

    try:
        return parsedate_to_datetime(text)
    except OverflowError:
        raise ValueError(text) from None


def order_of(texts: Iterable[str]) -> Order | None:
    """The order that a column proves, by holding a number over 12 in one place only."""
    pairs = [(int(m[1]), int(m[3])) for m in map(_YEAR_LAST.match, texts) if m]
    day_first, month_first = any(a > 12 for a, _ in pairs), any(b > 12 for _, b in pairs)
    if day_first == month_first:
        return None
    return "day first" if day_first else "month first"


def is_date(text: str) -> bool:
    """Whether the text is plainly a date. A bare number is not."""
    try:
        read_date(text)
    except ValueError as error:
        return isinstance(error, AmbiguousDateError)
    return not _EXCEL_SERIAL.fullmatch(text)


def date_error(name: str, line: int, text: str, error: ValueError) -> SitemapError:
    ambiguous = isinstance(error, AmbiguousDateError)
    problem = "could have the day or the month first" if ambiguous else "is not a date"
    return SitemapError(f"{name}, line {line}: {quote(text)} {problem}. Write dates as YYYY-MM-DD.")


def _respelled(text: str, order: Order | None) -> str:
    if match := _YEAR_FIRST.match(text):
        return "-".join(match.groups()) + text[match.end() :]
    if not (match := _YEAR_LAST.match(text)):
        return _ORNAMENTS.sub("", text)
    first, second = int(match[1]), int(match[3])
    order = order or order_of([text])
    # No country writes the month first with dots.
    if order is None and match[2] != "." and first != second and max(first, second) <= 12:
        raise AmbiguousDateError(text)
    month, day = (first, second) if order == "month first" else (second, first)
    return f"{full_year(match[4]):04}-{month}-{day}{text[match.end() :]}"
