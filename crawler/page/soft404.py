"""Recognise "not found" pages that are served with status 200."""

import re
from urllib.parse import unquote, urljoin, urlsplit

from xxhash import xxh3_64_hexdigest, xxh3_64_intdigest

from crawler.page import slavic

_SHORT_TEXT = 600
_SHORT_TITLE = 120
_BARE_TEXT = 200
_REACH = 800
# The signature of a page with no content of its own, which says nothing of what is missing.
_SHELL = 0

# Patterns are compiled on first use, by the cache of `re`: most crawls never need them.
_SHELL_TEXT = (
    r"\W*(?:(?:loading|načítá\w*(?: se)?|загрузка)\W*"
    r"|.{0,120}\b(?:enable|requires?|without) javascript\b.{0,120})?$"
)
_TIME = (
    r"\b(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    r"(?:\d{4}-\d\d-\d\d[t ]|\d\d? [a-z]{3,9} \d{4},? |[a-z]{3,9} +\d\d?, \d{4},? )?"
    r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?z?(?: ?[ap]m\b)?"
)
_VOLATILE = (
    r"\b(?:(?:request|trace|ray|correlation|incident|error|ref|reference)[ _-]?(?:id)?[ :#=]+"
    r"(?=[\w.-]*\d|[a-f]{6})[\w.-]+"
    r"|[\da-f]{8}[\da-f-]{2,}(?:\.\d+)?\b|\d+(?:\.\d+)? ?(?:ms|seconds)\b)"
)
_ANY_NUMBER = r"\w*\d\w*"

_MISSING = (
    r"(?:(?:the |this |that )?(?:requested )?(?:page|file|product|article|item|post|content|url"
    r"|category|manufacturer|brand|section|element) "
    r"(?:you(?: are|'re| were)? (?:looking for|requested) )?)"
    r"(?:(?:was |is |could |can)?(?:not|n't) (?:be )?found|can't be found|does(?: not|n't) exist)"
    rf"|{slavic.MISSING}|not found|no such page"
    r"|(?:we )?(?:can't|couldn't|cannot|could not) find (?:that|this) page"
    r"|(?:seite |datei )?(?:wurde )?nicht gefunden|page (?:introuvable|non trouvée)"
    r"|p[áa]gina (?:no encontrada|não encontrada|non trovata|niet gevonden)"
    r"|sidan hittades inte|sayfa bulunamadı"
    r"|ページが見つかりません|页面未找到|页面不存在|找不到页面"
    r"|페이지를 찾을 수 없습니다"
)
_CODE = r"(?:(?:(?:http|errore?|fehler|erreur|erro|ошибка|chyba|błąd|помилка) )?404(?: error)?)"
_APOLOGY = rf"(?:(?:oops|sorry|error|{slavic.APOLOGIES})\W+(?:(?:but|{slavic.BUT}) )?)"
_NOTICE = rf"{_APOLOGY}?(?:{_CODE}\W+)?(?:{_MISSING})(?:\W+{_CODE}\)?)?"
_TITLE = rf"(?:.* [|–—·-] )?(?:{_NOTICE}|error 404|404 error)[.!]?(?: [|–—·-] .*)?$"
_OPENING = rf"{_NOTICE}(?:[.!。]|$| (?:sorry|the page|we |go |back|return))"
_BARE_CODE = rf"{_CODE}(?: [|–—·-] .*)?$"
_ENGLISH_CUES = "found|find|exist"
_OTHER_CUES = (
    "such page|funden|trouv|ontrada|trovata|vonden|hittades|bulunam"
    f"|見つ|找|不存在|찾을|{slavic.CUES}"
)
_CUES = re.compile(f"{_ENGLISH_CUES}|404|{_OTHER_CUES}")
_DENIAL = re.compile(r"(?:not|n['’]t)[\s\0]+(?:be[\s\0]+)?$")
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

    Other numbers and names count, so that real pages that differ only in one stay distinct. The
    home page never matches a missing page, even on a site that serves it for any address.
    """
    missing = says_not_found(title, text)
    if not missing and is_shell_text(text):
        return _SHELL
    # Templates put such things near the ends, and patterns are too slow for a whole long text.
    middle, end = text[_REACH:-_REACH], text[_REACH:][-_REACH:]
    start = _without_echoes(url, f"{title}\n{text[:_REACH]}".lower())
    wording = f"{_steadied(start)}{middle.lower()}{_steadied(end.lower())}"
    if missing:
        wording = re.sub(_ANY_NUMBER, "", wording)
    is_home = urlsplit(url)[2:4] == ("/", "")
    letters = wording.encode(errors="replace").translate(None, b" \t\r\n")
    return xxh3_64_intdigest(letters, seed=is_home) - (1 << 63)


def learn(first: int, second: int) -> int | None:
    """The signature of the site's not-found page, if its two probes agree on one.

    An empty app shell teaches nothing: the real pages look just the same.
    """
    return first if first == second != _SHELL else None


def may_say_not_found(title: str, whole: str) -> bool:
    """Whether the main text is worth finding. Plain searches are much faster than a pattern."""
    if _CUES.search(title.lower()):
        return True
    whole = whole.lower()
    for cue in _ENGLISH_CUES.split("|"):
        at = -1
        while (at := whole.find(cue, at + 1)) >= 0:
            if _DENIAL.search(whole, max(0, at - 60), at):
                return True
    return any(cue in whole for cue in _OTHER_CUES.split("|"))


def says_not_found(title: str, text: str, whole: str = "") -> bool:
    """Whether a short page plainly says, in its title or opening, that it was not found.

    `text` is the main text. `whole` has the blocks, which show where a heading ends.
    """
    if len(text) > _SHORT_TEXT or len(title) > _SHORT_TITLE:
        return False
    if not _CUES.search(f"{title} {text[:_BARE_TEXT]}".lower()):
        return False
    title, text = (" ".join(part.lower().replace("’", "'").split()) for part in (title, text))
    if _EXPLAINS.search(f"{title} {text}"):
        return False
    if re.match(_TITLE, title) or re.match(_OPENING, text):
        return True
    blocks = (" ".join(block.lower().split()) for block in whole.split("\0") if len(block) < 200)
    for block in blocks:
        is_early = 0 <= text.find(block) <= (_SHORT_TITLE if len(text) <= _BARE_TEXT else 0)
        # A bare "not found" may be a table's cell.
        notice = _NOTICE if block.count(" ") > 1 else slavic.MISSING_THING
        if is_early and re.fullmatch(rf"(?:{notice})[.!]?", block):
            return True
    # "404" alone may be a comic's or a room's number: the text must agree.
    return bool(re.match(_BARE_CODE, title) and re.search(_MISSING, text))


def is_shell_text(text: str) -> bool:
    """Whether it is all that a page shows before its scripts have run."""
    return len(text) < _SHORT_TEXT and re.match(_SHELL_TEXT, text, re.I | re.S) is not None


def mentions_missing(text: str) -> bool:
    return _CUES.search(text.lower()) is not None


def explains(text: str) -> bool:
    """Whether a text, in lower case, is about an error rather than the error itself."""
    return _EXPLAINS.search(text) is not None


def steady_wording(url: str, text: str) -> str:
    """Without times and request ids. A real page may name its address too, and little else."""
    text = text.lower()
    return _steadied(_without_echoes(url, text) if mentions_missing(text) else text)


def _without_echoes(url: str, text: str) -> str:
    """Mask the address. A bare name counts only in quotes or on a page that misses something."""
    parts = urlsplit(url.lower())
    target = f"{parts.path}?{parts.query}" if parts.query else parts.path
    names = {target[1:], parts.path[1:], parts.path.rstrip("/").rpartition("/")[2]}
    echoes = {url.lower(), target, parts.path}
    echoes |= {f"{a}{name}{b}" for name in names for a, b in ("''", '""', "“”", "‘’")}
    if _CUES.search(text[:200]):
        echoes |= {name for name in names if not name.isalpha()}
    echoes |= {unquote(echo).lower() for echo in echoes}
    for echo in sorted(echoes - {"", "/"}, key=lambda echo: (-len(echo), echo)):
        text = text.replace(echo, "\0")
    return re.sub(r"['\"“‘]\0['\"”’]", "\0", text) if "\0" in text else text


def _steadied(text: str) -> str:
    if not re.search(r"[0-9]", text):
        return text
    if re.search(r":\d\d", text):
        text = re.sub(_TIME, "\1", text)
    return re.sub(_VOLATILE, "\1", text)
