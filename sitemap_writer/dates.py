"""The one parser of dates, in the forms that standards and programs write them."""

import re
from datetime import date, datetime, timedelta, timezone

_MAX_LENGTH = 100
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_ZONE_HOURS = (
    {"z": 0, "ut": 0, "utc": 0, "gmt": 0, "bst": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3}
    | {"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}
    | {"msk": 3, "jst": 9, "kst": 9, "aest": 10, "aedt": 11}
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_MONTH_NAME = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_TIME = (
    r"(?P<hour>\d\d?):?(?P<minute>\d\d)(?::?(?P<second>\d\d)(?:[.,]\d+)?)?(?: ?(?P<half>[ap])m)?"
)
_ZONE = (
    rf"(?: ?(?P<zone>{'|'.join(_ZONE_HOURS)}))?"
    r"(?: ?(?P<sign>[-+])(?P<zone_hour>[01]?\d)(?::?(?P<zone_minute>[0-5]\d))?)?(?: \([a-z ]+\))?"
)
_OPTIONAL_TIME = rf"(?:(?:t|,? |,? at ){_TIME})?{_ZONE}"
# Left as text: `re` compiles and caches each form when a date first needs it.
_FORMS = (
    rf"(?P<year>\d{{4}})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?){_OPTIONAL_TIME}",
    rf"{_WEEKDAY}(?P<day>\d\d?)[- ]{_MONTH_NAME}[- ](?P<year>\d{{4}}|\d\d){_OPTIONAL_TIME}",
    rf"{_WEEKDAY}{_MONTH_NAME} (?P<day>\d\d?),? (?P<year>\d{{4}}){_OPTIONAL_TIME}",
    rf"{_WEEKDAY}{_MONTH_NAME} (?P<day>\d\d?) {_TIME}{_ZONE} (?P<year>\d{{4}})",
    rf"(?P<year>\d{{4}})(?P<month>\d\d)(?P<day>\d\d){_OPTIONAL_TIME}",
    r"(?P<year>[12]\d{3})(?:-(?P<month>\d\d))?",
)


def parse_date(text: str) -> datetime | date:
    """An ISO 8601, RFC 822, RFC 850 or similar date. Raises ValueError for anything else.

    A year or a month stands for its first day. A time with no zone gets none.
    """
    text = " ".join(text.lower().split())
    for form in _FORMS if len(text) <= _MAX_LENGTH else ():
        if match := re.fullmatch(form, text, re.ASCII):
            return _moment({name: part for name, part in match.groupdict().items() if part})
    raise ValueError(text)


def full_year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) == 4 else year + (2000 if year < 70 else 1900)


def _moment(parts: dict[str, str]) -> datetime | date:
    def number(name: str, default: int = 0) -> int:
        return int(parts.get(name, default))

    name = parts.get("month")
    month = _MONTHS.index(name) + 1 if name in _MONTHS else number("month", 1)
    day = date(full_year(parts["year"]), month, number("day", 1))
    zone = None
    if "sign" in parts:
        offset = timedelta(hours=number("zone_hour"), minutes=number("zone_minute"))
        zone = timezone(offset if parts["sign"] == "+" else -offset)
    elif "zone" in parts:
        zone = timezone(timedelta(hours=_ZONE_HOURS[parts["zone"]]))
    elif "hour" not in parts:
        return day
    hour = number("hour")
    if "half" in parts:
        hour = hour % 12 + (12 if parts["half"] == "p" else 0)
    second = 59 if number("second") == 60 else number("second")  # A leap second.
    return datetime(day.year, day.month, day.day, hour, number("minute"), second, tzinfo=zone)
