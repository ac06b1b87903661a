"""Read the dates that pages and servers declare."""

import re
from datetime import UTC, datetime, timedelta

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.page import json_ld
from crawler.page.content.nodes import ancestors

_MAX_DATE_LENGTH = 100
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_ZONE_HOURS = {
    "z": 0,
    "ut": 0,
    "utc": 0,
    "gmt": 0,
    "bst": 1,
    "cet": 1,
    "cest": 2,
    "eet": 2,
    "eest": 3,
    "est": -5,
    "edt": -4,
    "cst": -6,
    "cdt": -5,
    "mst": -7,
    "mdt": -6,
    "pst": -8,
    "pdt": -7,
    "msk": 3,
    "jst": 9,
    "kst": 9,
    "aest": 10,
    "aedt": 11,
}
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

_NOT_THE_PAGE = frozenset(
    {"Comment", "UserComments", "Answer", "WebSite", "Organization", "Person", "ListItem"}
    | {"ImageObject", "BreadcrumbList", "ItemList", "WPFooter", "WPSideBar"}
)
_MAX_MICRODATA_DATES = 200


def parse_date(text: str) -> int | None:
    """Epoch seconds for an ISO 8601, RFC 822, RFC 850 or similar date. No zone means UTC."""
    text = " ".join(text.lower().split())
    if len(text) > _MAX_DATE_LENGTH:
        return None
    for form in _FORMS:
        if match := re.fullmatch(form, text, re.ASCII):
            try:
                return _epoch_seconds({k: v for k, v in match.groupdict().items() if v})
            except (ValueError, OverflowError):
                return None
    return None


def _epoch_seconds(parts: dict[str, str]) -> int:
    def number(name: str, default: int = 0) -> int:
        return int(parts.get(name, default))

    year, hour = number("year"), number("hour")
    if len(parts["year"]) == 2:
        year += 2000 if year < 70 else 1900
    if "half" in parts:
        hour = hour % 12 + (12 if parts["half"] == "p" else 0)
    name = parts.get("month")
    month = _MONTHS.index(name) + 1 if name in _MONTHS else number("month", 1)
    second = 59 if number("second") == 60 else number("second")  # A leap second.
    moment = datetime(year, month, number("day", 1), hour, number("minute"), second, tzinfo=UTC)
    if "sign" in parts:
        offset = timedelta(hours=number("zone_hour"), minutes=number("zone_minute"))
        return int((moment - offset if parts["sign"] == "+" else moment + offset).timestamp())
    return int((moment - timedelta(hours=_ZONE_HOURS[parts.get("zone", "z")])).timestamp())


def declared_modified(tree: LexborHTMLParser, html: bytes) -> int | None:
    """When the page says it last changed: by JSON-LD, else Open Graph, else microdata."""
    # One scan rules out both "dateModified" and "article:modified_time"; backwards is quicker.
    if html.rfind(b"odified") < 0:
        return None
    has_schema_date = html.rfind(b"dateModified") >= 0
    if has_schema_date and (date := _from_json_ld(tree)) is not None:
        return date
    for meta in tree.tags("meta"):
        attributes = meta.attributes
        if "article:modified_time" in (attributes.get("property"), attributes.get("name")):
            date = parse_date(attributes.get("content") or "")
            if date is not None:
                return date
    return _from_microdata(tree) if has_schema_date else None


def _from_json_ld(tree: LexborHTMLParser) -> int | None:
    dated: list[tuple[set[str], int]] = []
    for block in json_ld.blocks(tree.tags("script")):
        if "dateModified" not in block:
            continue
        for entity in json_ld.top_entities(block):
            value = entity.get("dateModified")
            if isinstance(value, dict):
                value = value.get("@value")
            if isinstance(value, str) and (date := parse_date(value)) is not None:
                names = json_ld.values(entity, "@type")
                dated.append(({_type_name(name) for name in names if isinstance(name, str)}, date))
    return _own_date(dated)


def _from_microdata(tree: LexborHTMLParser) -> int | None:
    dated: list[tuple[set[str], int]] = []
    for node in tree.css("[itemprop~=dateModified]")[:_MAX_MICRODATA_DATES]:
        attributes = node.attributes
        value = attributes.get("content") or attributes.get("datetime") or node.text(deep=False)
        date = parse_date(value)
        if date is not None and (types := _item_types(node)) is not None:
            dated.append((types, date))
    return _own_date(dated)


def _item_types(node: LexborNode) -> set[str] | None:
    """The types of the item that `node` describes, or None if that is a part of something else."""
    for outer in ancestors(node):
        attributes = outer.attributes
        if outer.tag in ("aside", "nav"):
            return None
        if "itemscope" in attributes:
            role = attributes.get("itemprop") or "mainEntity"
            if "mainEntity" not in role and "blogPost" not in role:
                return None
            return set(map(_type_name, (attributes.get("itemtype") or "").split()))
    return set()


def _own_date(dated: list[tuple[set[str], int]]) -> int | None:
    """The date of the one thing the page is about, else the date of the page as a whole."""
    pages, things = set(), set()
    for types, date in dated:
        if any(name.endswith("Page") for name in types):
            pages.add(date)
        elif not types & _NOT_THE_PAGE:
            things.add(date)
    # Several things with dates of their own are the items of a listing.
    return max(pages | things) if len(things) == 1 else max(pages, default=None)


def _type_name(name: str) -> str:
    return name.rpartition("/")[2].rpartition(":")[2]
