"""Read from a URL where it stands in a sequence: a date, an offset or a page number."""

import re

PAGE_NAMES = frozenset(
    ("page", "paged", "pg", "pagenum", "pageno", "seite", "pagina", "offset", "start", "skip")
)
PAGE_NUMBER = re.compile(rf"[/?&_-](?:{'|'.join(sorted(PAGE_NAMES))})[=/_-]?(\d{{1,15}})(?!\w)")
DIGITS = b"0123456789"

_YEAR = r"(?P<y>1[5-9]\d\d|2\d\d\d)"
_MONTH = r"(?P<m>1[0-2]|0?[1-9])"
_DAY = r"(?P<d>3[01]|[12]\d|0?[1-9])"
_NAMES = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH_NAME = re.compile(
    rf"(?<![a-z])(?:{'|'.join(_NAMES)})(?:[a-z]{{0,3}}(?:ary|ber)|ch|il|e|y|ust)?(?![a-z])"
)
_DATES = tuple(
    re.compile(rf"(?<![\da-z]){form}(?!\d)")
    for form in (
        rf"{_YEAR}(?:[-/._]|%2f){_MONTH}(?:(?:[-/._]|%2f){_DAY})?(?![a-su-z])",
        rf"{_YEAR}[-/]?w(?:eek)?[-/]?\d\d?",
        rf"(?:\d\d?(?:[-/.]|%2f)){{1,2}}{_YEAR}",
        rf"{_YEAR}(?P<m>1[0-2]|0[1-9])(?P<d>3[01]|[12]\d|0[1-9])(?![a-z])",
    )
)
_HINTED_DATE = re.compile(rf"(?<![\da-z]){_YEAR}(?P<m>1[0-2]|0[1-9])?(?![\da-z])")
_NAMED_PARTS = {
    "m": re.compile(rf"[?&/](?:month|mo|m)[=/]{_MONTH}(?!\d)"),
    "d": re.compile(rf"[?&/](?:day|d)[=/]{_DAY}(?!\d)"),
}
_TIMESTAMP = re.compile(r"[=/](\d{9,10})(?:\d{3})?(?![\da-z-])")
_HINT = re.compile(
    r"[ck]alend|agenda|[/?&_-](?:cal|year|month|week|day|date|ym|y|ts|time|timestamp)[=/?.]"
)
_ITEM_ID = re.compile(r"[?&/_](?:id|item|event|post|p)[=/]\d")
_OFFSET = re.compile(r"[=/](-?\d{1,6})(?![^/&?])")
_NEGATIVE = re.compile(r"[=/]-\d")
_NUMBER = re.compile(r"-?\d+")


def day_of(target: str) -> float | None:
    """The date in a target as days since 1970, give or take a few (a year, if that is all)."""
    target = _MONTH_NAME.sub(lambda name: str(_NAMES.index(name[0][:3]) + 1), target.lower())
    hinted = _is_hinted(target)
    for form in (*_DATES, _HINTED_DATE) if hinted else _DATES:
        if match := form.search(target):
            month, day = (_part(name, match, target) for name in "md")
            return (int(match["y"]) - 1970) * 365.25 + (month - 1) * 30.44 + day - 1
    stamp = _TIMESTAMP.search(target)
    if stamp and (hinted or int(stamp[1]) % 900 == 0):
        return int(stamp[1]) // 86400
    return None


def offset_of(target: str) -> int | None:
    """The number in a calendar's target that counts days, weeks or months from some start."""
    if _is_hinted(target.lower()) or _NEGATIVE.search(target):
        numbers = _OFFSET.findall(target)
        return int(numbers[-1]) if numbers else None
    return None


def calendar_shape(target: str) -> str:
    """A pattern for the targets that differ from this one only in their date."""
    return re.sub(r"\*(?:[-/._T:]?\*)+", "*", _NUMBER.sub("*", _MONTH_NAME.sub("*", target)))


def _is_hinted(target: str) -> bool:
    return _HINT.search(target) is not None and _ITEM_ID.search(target) is None


def _part(name: str, date: re.Match[str], target: str) -> int:
    if value := date.groupdict().get(name):
        return int(value)
    named = _NAMED_PARTS[name].search(target)
    return int(named[name]) if named else 1
