"""A hash of what a page says, blind to what a template fills in from the address."""

import re
from urllib.parse import unquote

from xxhash import xxh3_64_intdigest

_SHORT_TEXT = 600
_SAMPLE = 1500
_NOT_LETTERS = bytes(byte for byte in range(128) if not chr(byte).isalpha())
_TO_WORDS = bytes.maketrans(_NOT_LETTERS, b" " * len(_NOT_LETTERS))

_MONTHS_AND_DAYS = """
    january february march april may june july august september october november december
    jan feb mar apr jun jul aug sep sept oct nov dec st nd rd th am pm
    monday tuesday wednesday thursday friday saturday sunday mon tue wed thu fri sat sun
    januar februar märz mai juni juli oktober dezember
    montag dienstag mittwoch donnerstag freitag samstag sonntag
    janvier février mars avril juin juillet août septembre octobre novembre décembre
    lundi mardi mercredi jeudi vendredi samedi dimanche
    enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
    lunes martes miércoles jueves viernes sábado domingo
"""
DATE_WORDS = frozenset(_MONTHS_AND_DAYS.encode().split())

_SAYS_EMPTY = re.compile(
    r"\b(?:no (?:more |matching |upcoming )?(?:results|items|posts|products|articles|entries"
    r"|events|records)|nothing (?:found|here|to show|scheduled|planned)"
    r"|keine (?:ergebnisse|treffer|einträge|beiträge|produkte|termine|veranstaltungen)"
    r"|aucun (?:résultat|article|produit|événement)"
    r"|no hay (?:resultados|productos|eventos))\b"
)
_EMPTY_CUES = frozenset((b"no", b"nothing", b"keine", b"aucun"))


def hash_wording(url: str, title: str, text: str) -> int:
    """Hash a page's wording to a signed 64-bit integer, ignoring digits.

    A short text also loses month and weekday names and echoes of its own URL. A long one is
    judged by its two ends, since this runs for every page. The lowest bit is `says_empty`.
    """
    if len(text) > _SHORT_TEXT:
        return _signed(_hash_of_ends(text) & ~1)
    page = unquote(f"{title} {text}").lower()
    target = unquote(url[url.find("/", 8) :]).lower()
    path = target.partition("?")[0]
    if path.count("/") > 1 and path in page:
        # The address is quoted whole, so its words elsewhere (link labels) are no echo.
        page = page.replace(path, " ")
        target = target[len(path) :]
    words = set(_words(page))
    empty = not words.isdisjoint(_EMPTY_CUES) and _SAYS_EMPTY.search(page) is not None
    words.difference_update(_words(target))
    return _signed(xxh3_64_intdigest(b" ".join(sorted(words - DATE_WORDS))) & ~1 | empty)


def says_empty(wording_hash: int) -> bool:
    """Whether the page was short and said "no results", "no events" or the like."""
    return bool(wording_hash & 1)


def _words(text: str) -> list[bytes]:
    return text.encode(errors="replace").translate(_TO_WORDS).split()


def _hash_of_ends(text: str) -> int:
    if len(text) <= 2 * _SAMPLE:
        return xxh3_64_intdigest(_letters(text))
    # Cut again once the digits are gone, so that a longer number doesn't shift the sample.
    kept = _SAMPLE * 2 // 3
    return xxh3_64_intdigest(_letters(text[:_SAMPLE])[:kept] + _letters(text[-_SAMPLE:])[-kept:])


def _letters(text: str) -> bytes:
    return text.encode(errors="replace").translate(None, _NOT_LETTERS)


def _signed(value: int) -> int:
    return value - (1 << 63)
