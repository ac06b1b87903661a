"""Recognise "not found" pages that are served with status 200."""

import re
from urllib.parse import unquote, urljoin, urlsplit

from xxhash import xxh3_64_hexdigest, xxh3_64_intdigest

_SHORT_TEXT = 600
_SHORT_TITLE = 120
_ECHO_REACH = 2000

_VOLATILE = re.compile(
    r"(?:\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    r"(?:\b\d{4}-\d\d-\d\d[t ]|\b\d\d? [a-z]{3,9} \d{4},? |\b[a-z]{3,9} +\d\d?, \d{4},? )?"
    r"\b\d\d?:\d\d:\d\d(?:[.,]\d+)?z?(?: ?[ap]m\b)?"
    r"|\b\d{4}-\d\d-\d\dt[\d:.]+z?"
    r"|\b(?:request|trace|ray|correlation|incident|error|ref|reference)[ _-]?(?:id)?\b[ :#=]+"
    r"(?=[\w.-]*\d|[a-f]{6})[\w.-]+"
    r"|\b\d+(?:\.\d+)? ?(?:ms|seconds)\b"
)
_TOKEN = re.compile(r"\b(?=[a-z-]*\d)[\da-z][\da-z-]{7,}\b|\d+")

_MISSING = (
    r"(?:(?:the |this |that )?(?:requested )?(?:page|file|product|article|item|post|content|url) "
    r"(?:you(?: are|'re| were)? (?:looking for|requested) )?)"
    r"(?:(?:was |is |could |can)?(?:not|n't) (?:be )?found|can't be found|does(?: not|n't) exist)"
    r"|not found|no such page|(?:we )?(?:can't|couldn't|cannot|could not) find (?:that|this) page"
    r"|(?:seite |datei )?(?:wurde )?nicht gefunden|page (?:introuvable|non trouvée)"
    r"|p[áa]gina (?:no encontrada|não encontrada|non trovata|niet gevonden)"
    r"|nie znaleziono strony|stránka nenalezena|sidan hittades inte|sayfa bulunamadı"
    r"|страница не найдена|ページが見つかりません|页面未找到|页面不存在|找不到页面"
    r"|페이지를 찾을 수 없습니다"
)
_CODE = r"(?:(?:http |error |fehler |erreur |errore |erro |ошибка )?404(?: error)?)"
_NOTICE = rf"(?:(?:oops|sorry|error)\W+)?(?:{_CODE}\W+)?(?:{_MISSING})(?:\W+{_CODE}\)?)?"
# Patterns are compiled on first use, by the cache of `re`: most crawls never need them.
_TITLE = rf"{_NOTICE}[.!]?(?: [|–—·-] .*)?$"
_OPENING = rf"{_NOTICE}(?:[.!。]|$| (?:sorry|the page|we |go |back|return))"
_BARE_CODE = rf"{_CODE}(?: [|–—·-] .*)?$"
_CUES = re.compile(
    "found|find|exist|such p|404|funden|trouv|ontrada|trovata|vonden|znalez|nalez|hittades"
    "|bulunam|найдена|見つ|找|不存在|찾을"
)
_EXPLAINS = re.compile(
    r"\b(?:status code|means|indicates|returns?ed|returns|raised|raises|thrown|how to|fix|example"
    r"|configure|customi[sz]e|response)\b"
)


def probe_urls(base: str) -> tuple[str, str]:
    """Two addresses under `base` that cannot exist: the same on every run, unlike in length."""
    token = xxh3_64_hexdigest(base.encode())
    return (
        urljoin(base, f"sitecomb-missing-{token}"),
        urljoin(base, f"no-such-page-{token[::-1]}-sitecomb"),
    )


def signature(url: str, title: str, text: str) -> int:
    """Hash a page to a signed 64-bit integer, less echoes of its address, times and request ids.

    Other numbers count, so that real pages that differ only in a number stay distinct. They
    are dropped only from a page that says it was not found.
    """
    head = f"{title}\n{text[:_ECHO_REACH]}".lower()
    for echo in _echoes(url):
        if echo in head:
            head = re.sub(rf"(?<![\w/]){re.escape(echo)}(?![\w/])", " ", head)
    head = _VOLATILE.sub(" ", head)
    if says_not_found(title, text):
        head = _TOKEN.sub(" ", head)
    tail = text[_ECHO_REACH:].lower()
    wording = "".join(head.split()) if not tail else _ends(head, tail)
    return xxh3_64_intdigest(wording.encode(errors="replace")) - (1 << 63)


def learn(first: int, second: int) -> int | None:
    """The signature of the site's not-found page, if its two probes agree on one."""
    return first if first == second else None


def says_not_found(title: str, text: str) -> bool:
    """Whether a short page plainly says, in its title or opening, that it was not found."""
    if len(text) > _SHORT_TEXT or len(title) > _SHORT_TITLE:
        return False
    if not _CUES.search(f"{title} {text[:100]}".lower()):
        return False
    title, text = (" ".join(part.lower().replace("’", "'").split()) for part in (title, text))
    if _EXPLAINS.search(f"{title} {text}"):
        return False
    if re.match(_TITLE, title) or re.match(_OPENING, text):
        return True
    # "404" alone may be a comic's or a room's number: the text must agree.
    return bool(re.match(_BARE_CODE, title) and re.search(_MISSING, text))


def _echoes(url: str) -> list[str]:
    """The spellings in which a page may quote its address, longest first."""
    parts = urlsplit(url.lower())
    target = f"{parts.path}?{parts.query}" if parts.query else parts.path
    name = parts.path.rstrip("/").rpartition("/")[2]
    spellings = {url.lower(), target, parts.path, parts.path.strip("/"), name}
    spellings |= {name.replace("-", " ")} | {unquote(spelling).lower() for spelling in spellings}
    return sorted(spellings - {"", "/"}, key=lambda spelling: (-len(spelling), spelling))


def _ends(head: str, tail: str) -> str:
    rest, end = tail[:-_ECHO_REACH], tail[-_ECHO_REACH:]
    return "".join(f"{head}{rest}{_VOLATILE.sub(' ', end)}".split())
