"""An address as a person reads it."""

import re
from urllib.parse import quote, unquote

from ada_url import idna_to_unicode

_ESCAPED_LETTERS = re.compile(r"(?:%[89A-Fa-f][0-9A-Fa-f])+")
_ENCODED_HOST = re.compile(r"\Ahttps?://([\w.-]*xn--[\w.-]*)(?=[:/?#]|\Z)", re.ASCII)
# Unicode calls these printable, but they show as nothing.
_IS_BLANK = re.compile("[\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0]").search


def readable_url(url: str) -> str:
    """In its own alphabet, and still the same address, so escaped ASCII stays as it is.

    So do bytes that are not UTF-8, and characters that are invisible or turn the text round.
    """
    if "xn--" in url and (host := _ENCODED_HOST.match(url)):
        name = idna_to_unicode(host[1])
        url = url.replace(host[1], name, 1) if _is_visible(name) else url
    return _ESCAPED_LETTERS.sub(_letters, url) if "%" in url else url


def _letters(escapes: re.Match[str]) -> str:
    text = unquote(escapes[0])
    if "\ufffd" in text:
        return escapes[0]
    return text if _is_visible(text) else "".join(c if _is_visible(c) else quote(c) for c in text)


def _is_visible(text: str) -> bool:
    return text.isprintable() and not _IS_BLANK(text)
