"""The family and the verdict under which a URL's visits are counted."""

import re
from functools import lru_cache

from crawler.model import VERDICT_LABELS, Verdict
from crawler.urls.families import family_of

NOT_MET = "not_met"  # in place of a verdict: it answered well, and the crawl did not meet it

_NOT_A_PAGE = Verdict.NOT_A_PAGE.value
_NAMES = re.compile(r"&([^&=]+=)").findall
_FILE_ENDINGS = (
    *(".jpg", ".jpeg", ".png", ".gif", ".webp", ".avif", ".svg", ".ico", ".mp3", ".mp4", ".webm"),
    *(".css", ".js", ".mjs", ".json", ".map", ".woff", ".woff2", ".otf", ".ttf", ".eot"),
    *(".txt", ".xml", ".gz"),
)


def family_name(url: str) -> str:
    """`family_of`, for millions of URLs: what makes no difference to it is left out first."""
    address, _, query = url.partition("?")
    if query:
        names = _NAMES(f"&{query}")
        return _family_name(address, *names) if names else _family_name(url)
    folder = address.rstrip("/").rpartition("/")[0]
    return _family_name(f"{folder}/*" if folder.strip("/").count("/") > 2 else url)


@lru_cache(maxsize=2**14)
def _family_name(url: str, *names: str) -> str:
    return str(family_of(f"{url}?{'&'.join(names)}" if names else url))


def unmet_verdict(url: str, status: int) -> str:
    """By the last answer that a bot got."""
    if status >= 400:
        return (Verdict.SERVER_ERROR if status >= 500 else Verdict.CLIENT_ERROR).value
    if status >= 300 and status != 304:
        return Verdict.REDIRECTED.value
    is_file = url.partition("?")[0].lower().endswith(_FILE_ENDINGS)
    return _NOT_A_PAGE if is_file else NOT_MET


def label_of(verdict: str) -> str:
    return "Not met by the crawl" if verdict == NOT_MET else VERDICT_LABELS[Verdict(verdict)]
