"""Read from a URL where it stands in a sequence: a date, an offset or a page number."""

import re

PAGE_NAMES = frozenset(
    ("page", "paged", "pg", "pagenum", "pageno", "seite", "pagina", "offset", "start", "skip")
)
# Parameters that pick a page: neither filters nor session ids, however they behave.
PAGE_PICKERS = PAGE_NAMES | {
    *("p", "id", "sku", "item", "product", "post", "article", "title", "route", "path"),
    *("cat", "category", "category_id", "lang", "language", "locale", "hl"),
    *("year", "month", "day", "week", "date"),
}
PAGE_NUMBER = re.compile(
    rf"[/?&_-](?:{'|'.join(sorted(PAGE_NAMES))}|(?<=[?&])p(?==))[=/_-]?(\d{{1,15}})(?!\w)"
)
DIGITS = b"0123456789"

_YEAR = r"(?P<y>1[5-9]\d\d|2\d\d\d)"
_MONTH = r"(?P<m>1[0-2]|0?[1-9])"
_DAY = r"(?P<d>3[01]|[12]\d|0?[1-9])"
_NAMES = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH_NAME = re.compile(
    rf"(?<![a-z])(?:{'|'.join(_NAMES)})(?:[a-z]{{0,3}}(?:ary|ber)|ch|il|e|y|ust)?(?![a-z])",
    re.IGNORECASE,
)
_DATES = tuple(
    re.compile(rf"(?<![\da-z]){form}(?!\d)")
    for form in (
        rf"{_YEAR}(?:[-/._]|%2f){_MONTH}(?:(?:[-/._]|%2f){_DAY})?(?![a-su-z])",
        rf"{_YEAR}[-/]?w(?:eek)?[-/]?(?P<w>\d\d?)",
        rf"(?:{_DAY}(?:[-/.]|%2f))?{_MONTH}(?:[-/.]|%2f){_YEAR}",
        rf"{_MONTH}(?:[-/.]|%2f){_DAY}(?:[-/.]|%2f){_YEAR}",
        rf"{_YEAR}(?P<m>1[0-2]|0[1-9])(?P<d>3[01]|[12]\d|0[1-9])(?![a-z])",
    )
)
_HINTED_DATES = (
    re.compile(rf"[?&/_](?:year|yr|y)[=/]{_YEAR}(?!\d)"),
    re.compile(rf"(?<![\da-z]){_YEAR}(?P<m>1[0-2]|0[1-9])(?![\da-z])"),
)
# Each part of a date: the parameter that may hold it, and its length in days.
_PARTS = {
    "m": (re.compile(r"[?&/_](?:month|mo|m)[=/](-?\d{1,5})(?!\d)"), 30.44),
    "w": (re.compile(r"[?&/_](?:week|w)[=/](-?\d{1,5})(?!\d)"), 7),
    "d": (re.compile(r"[?&/_](?:day|d)[=/](-?\d{1,5})(?!\d)"), 1),
}
_TIMESTAMP = re.compile(r"[=/](\d{9,10})(?:\d{3})?(?![\da-z-])")
_HINT = re.compile(
    r"[ck]alend[ae]r(?!s)|calendrier|agenda"
    r"|[/?&_-](?:cal|year|yr|month|week|day|date|ym|y|ts|time|timestamp)[=/?.]"
)
_ITEM_ID = re.compile(r"[?&/_](?:id|item|event|post|p)[=/]\d")
_OFFSET = re.compile(r"[=/](-?\d{1,6})(?![^/&?])")
_NUMBER = re.compile(r"%2[Ff]|%3[Aa]|-?\d+")


def day_of(target: str) -> float | None:
    """The date in a target as days since 1970, give or take a few (a year, if that is all)."""
    target = _MONTH_NAME.sub(lambda name: str(_NAMES.index(name[0][:3]) + 1), target.lower())
    hinted = names_a_calendar(target)
    for form in (*_DATES, *_HINTED_DATES) if hinted else _DATES:
        if match := form.search(target):
            days = sum(_days(part, match, target) for part in _PARTS)
            return (int(match["y"]) - 1970) * 365.25 + days
    stamp = _TIMESTAMP.search(target)
    if stamp and (hinted or int(stamp[1]) % 900 == 0):
        return int(stamp[1]) // 86400
    return None


def offset_of(target: str) -> int | None:
    """The last whole number in a target, which may count days or months from some start."""
    numbers = _OFFSET.findall(target)
    return int(numbers[-1]) if numbers else None


def calendar_shape(target: str) -> str:
    """A pattern for the targets that differ from this one only in their date."""
    return re.sub(r"\*(?:[-/._T:]?\*)+", "*", _NUMBER.sub("*", _MONTH_NAME.sub("*", target)))


def names_a_calendar(target: str) -> bool:
    """Whether a lower-case target has a word such as "calendar" or "month", and no item id."""
    return _HINT.search(target) is not None and _ITEM_ID.search(target) is None


def _days(part: str, date: re.Match[str], target: str) -> float:
    parameter, length = _PARTS[part]
    if value := date.groupdict().get(part):
        return (int(value) - 1) * length
    named = parameter.search(target)
    return (int(named[1]) - 1) * length if named else 0
