"""Dates as sitemaps, feeds and spreadsheets write them."""

import re
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from typing import Literal

from sitemap_writer.errors import SitemapError
from sitemap_writer.reading.rows import quote

Order = Literal["day first", "month first"]

_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_CLOCK = re.compile(
    r"(?:,? (?:at )?|T)(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)? ?([ap]m)? ?"
    r"(Z|UTC|GMT|[+-]\d\d:?\d\d)?$",
    re.I,
)
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)[.日]?")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)\b")
_DAY_MONTH = re.compile(
    r"(?:[a-z]+,? )?(\d\d?)(?:st|nd|rd|th|\.)?[ -]([a-z]+)[.,]?[ -](\d{4}|\d\d)"
)
_MONTH_DAY = re.compile(r"(?:[a-z]+,? )?([a-z]+)\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})")
_EXCEL_SERIAL = re.compile(r"[3-6]\d{4}(?:[.,]\d+)?")


class AmbiguousDateError(ValueError):
    """The day and the month could be either way round."""


def parse_date(text: str, order: Order | None = None) -> datetime | date:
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
    if clock := _CLOCK.search(text):
        return datetime.combine(_day(text[: clock.start()].lower(), order), _time(clock))
    if ":" in text:
        return parse_rfc822(text.replace("GMT+", "+").replace("GMT-", "-"))  # as JavaScript prints
    return _day(text.lower(), order)


def known_date(text: str, order: Order | None = None) -> datetime | date | None:
    """None for what databases put for "no date": 0000-00-00, year 1, the epoch, year 9999."""
    if text.startswith(("0000-00-00", "-0001-")):
        return None
    moment = parse_date(text, order)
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
        parse_date(text)
    except ValueError as error:
        return isinstance(error, AmbiguousDateError)
    return not _EXCEL_SERIAL.fullmatch(text)


def date_error(name: str, line: int, text: str, error: ValueError) -> SitemapError:
    ambiguous = isinstance(error, AmbiguousDateError)
    problem = "could have the day or the month first" if ambiguous else "is not a date"
    return SitemapError(f"{name}, line {line}: {quote(text)} {problem}. Write dates as YYYY-MM-DD.")


def _day(text: str, order: Order | None) -> date:
    if match := _YEAR_FIRST.fullmatch(text) or re.fullmatch(r"(\d{4})(\d\d)(\d\d)", text):
        return date(*map(int, match.groups()))
    if match := _DAY_MONTH.fullmatch(text):
        return date(_year(match[3]), _MONTHS.index(match[2][:3]) + 1, int(match[1]))
    if match := _MONTH_DAY.fullmatch(text):
        return date(_year(match[3]), _MONTHS.index(match[1][:3]) + 1, int(match[2]))
    if not (match := _YEAR_LAST.fullmatch(text)):
        raise ValueError(text)
    first, second = int(match[1]), int(match[3])
    order = order or order_of([text])
    # No country writes the month first with dots.
    if order is None and match[2] != "." and first != second and max(first, second) <= 12:
        raise AmbiguousDateError(text)
    month, day = (first, second) if order == "month first" else (second, first)
    return date(_year(match[4]), month, day)


def _year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) == 4 else year + (2000 if year < 70 else 1900)


def _time(clock: re.Match[str]) -> time:
    hour, half, zone = int(clock[1]), (clock[4] or "").lower(), clock[5] or ""
    if half:
        hour = hour % 12 + (12 if half == "pm" else 0)
    offset = "Z" if zone.isalpha() else zone
    return time.fromisoformat(f"{hour:02}:{clock[2]}:{clock[3] or '00'}{offset}")
