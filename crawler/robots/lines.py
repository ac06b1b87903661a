"""Classify the lines of a robots.txt, forgiving the mistakes that Google's parser forgives."""

import re
from dataclasses import dataclass
from enum import StrEnum

from crawler.robots.paths import percent_encode

BLANKS = " \t\v\f"


class LineKind(StrEnum):
    """What a line is. A directive's value is its name in lower case."""

    USER_AGENT = "user-agent"
    ALLOW = "allow"
    DISALLOW = "disallow"
    SITEMAP = "sitemap"
    CRAWL_DELAY = "crawl-delay"
    CONTENT_SIGNAL = "content-signal"
    LICENSE = "license"
    OTHER = "other"  # `name: value` under any other name
    INVALID = "invalid"
    COMMENT = "comment"
    BLANK = "blank"


@dataclass(frozen=True, slots=True)
class Line:
    """One line. Control characters and bytes that are not UTF-8 appear as `%XX`."""

    number: int
    kind: LineKind
    text: str  # without its trailing comment; a comment line keeps its `#`
    name: str = ""  # as written
    value: str = ""
    is_utf8: bool = True
    cut_at_hash: bool = False  # whether a `#` follows the value with no space between

    @property
    def has_colon(self) -> bool:
        return self.text[len(self.name) :].lstrip(BLANKS).startswith(":")


RULE_KINDS = (LineKind.ALLOW, LineKind.DISALLOW)

# Google takes any name that begins with one of these.
_STEMS: dict[LineKind, tuple[str, ...]] = {
    LineKind.DISALLOW: ("disallow", "dissallow", "dissalow", "disalow", "diasllow", "disallaw"),
    LineKind.ALLOW: ("allow",),
    LineKind.USER_AGENT: ("user-agent", "useragent", "user agent"),
    LineKind.SITEMAP: ("sitemap", "site-map"),
    LineKind.CRAWL_DELAY: ("crawl-delay", "crawldelay", "crawl delay"),
}
_NAMES = {stem: kind for kind, stems in _STEMS.items() for stem in stems} | {
    kind.value: kind for kind in (LineKind.CONTENT_SIGNAL, LineKind.LICENSE)
}
_WITHOUT_COLON = re.compile(r"([A-Za-z-]+)[ \t]+([^ \t:][^ \t]*)")
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\udc80-\udcff]+")
_UNDECODED = re.compile(r"[\udc80-\udcff]")


def printable(text: str) -> str:
    """Spell control characters and undecoded bytes as `%XX`, which a rule takes for the same."""
    return _UNPRINTABLE.sub(percent_encode, text)


def read_line(number: int, raw: str) -> Line:
    """Classify one line, given without its line end and decoded with `surrogateescape`."""
    raw = raw.strip(BLANKS)
    if not raw:
        return Line(number, LineKind.BLANK, "")
    if raw.startswith("#"):
        return Line(number, LineKind.COMMENT, printable(raw))
    content, comment_sign, _ = raw.partition("#")
    text = printable(content.rstrip(BLANKS))
    kind, name, value = _split(text)
    return Line(
        number,
        kind,
        text,
        name,
        value,
        is_utf8=not _UNDECODED.search(content),
        cut_at_hash=bool(value and comment_sign) and content[-1] not in BLANKS,
    )


def _split(text: str) -> tuple[LineKind, str, str]:
    words = _WITHOUT_COLON.fullmatch(text)
    if words and (kind := _NAMES.get(words[1].lower())):
        return kind, words[1], words[2]
    name, colon, value = text.partition(":")
    if not colon or not name:
        return LineKind.INVALID, "", ""
    name = name.rstrip(BLANKS)
    return _kind_of(name.lower()), name, value.lstrip(BLANKS)


def _kind_of(name: str) -> LineKind:
    if name in _NAMES:
        return _NAMES[name]
    return next((kind for kind, stems in _STEMS.items() if name.startswith(stems)), LineKind.OTHER)
